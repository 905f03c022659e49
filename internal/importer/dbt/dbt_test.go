package dbt

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/importer/importertest"
)

func TestSuite(t *testing.T) {
	importertest.Run(t, importertest.Subject{Provider: at("shop"), View: "metrics", Status: "order__status", Region: "customer__region"})
}

func TestSpecInsideModels(t *testing.T) {
	served := importertest.NewLab(t, importertest.Shop).Serve(t, at("shop"))
	served.Answers(t, "select status, per_large_order, doubled, low_amount from metrics", `
		select status, sum(amount) / nullif(count(*) filter (where amount > 10), 0), 2 * sum(amount), percentile_disc(0.3) within group (order by amount)
		from orders group by 1`)
	served.Answers(t, "select date_trunc('month', metric_time), running from metrics",
		"select date_trunc('month', ordered_on), sum(sum(amount)) over (order by date_trunc('month', ordered_on)) from orders group by 1")
	served.Refuses(t, "select large_orders from metrics", "column_unknown")
}

func TestManifest(t *testing.T) {
	served := importertest.NewLab(t, importertest.Shop).Serve(t, at("semantic_manifest.json"))
	served.Answers(t, "select paid, largest from metrics", "select sum(amount) filter (where status = 'paid'), max(amount) from orders")
	served.Answers(t, "select fortnight from metrics where metric_time = '2024-02-02'", "select sum(amount) from orders where id in (2, 3)")
	served.Omits(t, "the schema of table analytics.orders", "orders is read in its place")
	if !strings.Contains(served.YAML, "État 📦") {
		t.Errorf("a description's escapes were not read:\n%s", served.YAML)
	}
}

func rides(t *testing.T) *importertest.Served {
	script, err := os.ReadFile("testdata/rides.sql")
	if err != nil {
		t.Fatal(err)
	}
	provider := at("rides")
	provider.Schema = "marts"
	return importertest.NewLab(t, string(script)).Serve(t, provider)
}

// overSpine is how MetricFlow counts rides for other days than their own: by a join to every day, d.
func overSpine(period, value, on string) string {
	return fmt.Sprintf(`select %s, %s from generate_series(timestamp '2024-01-01', (select max(started_at) from marts.rides), '1 day') d
		join (select *, date_trunc('day', started_at) ds from marts.rides) r on %s group by 1`, period, value, on)
}

// lastOfPeriod is MetricFlow's period_agg: last.
func lastOfPeriod(grain, daily string) string {
	return fmt.Sprintf("select distinct on (1) date_trunc('%s', d), v from (%s) daily (d, v) order by 1, d desc", grain, daily)
}

func TestRides(t *testing.T) {
	served := rides(t)
	t.Run("MetricFlow's numbers", func(t *testing.T) { sameNumbers(t, served) })
	t.Run("refused where they would differ", func(t *testing.T) { refusals(t, served) })
	t.Run("left out", func(t *testing.T) { omissions(t, served) })
}

func sameNumbers(t *testing.T, served *importertest.Served) {
	const joined = ` from marts.rides r left join marts.drivers d using (driver_id)
		left join marts.cities home on home.city_id = d.city_id left join marts.cities here on here.city_id = r.city_id `
	for question, reference := range map[string]string{
		"select length, ride__is_shared, rides, fare, shared_rides, coupons, riders, mean_minutes, median_fare, p90_fare from metrics": `
			select case when minutes < 10 then 'short minutes' else 'long' end, is_shared, sum(1), sum(fare), sum(case when is_shared then 1 else 0 end),
			  count(nullif(coupon, 'C0')), count(distinct rider), avg(minutes), percentile_cont(0.5) within group (order by fare),
			  percentile_disc(0.9) within group (order by fare) from marts.rides group by 1, 2`,
		"select city__name, driver__city__name, driver, fare from metrics": "select here.name, home.name, driver_id, sum(fare)" + joined + "group by 1, 2, 3",
		"select electric_fare from metrics":                                "select sum(fare)" + joined + "where (is_shared or r.city_id = 2) and is_electric",
		"select february_lyon_rides from metrics":                          "select sum(1)" + joined + "where date_trunc('month', started_at) = '2024-02-01' and home.name = 'Lyon'",
		"select driver__is_electric, oslo_shared_share from metrics": "select is_electric, 100 * sum(case when is_shared then 1 end)::float8 / sum(1)" +
			joined + "where here.name = 'Oslo' group by 1",
		"select is_shared, shared_share, fare_per_minute from metrics": `
			select is_shared, sum(case when is_shared then 1 end)::float8 / sum(1), sum(fare) / sum(minutes) from marts.rides group by 1`,
		"select date_trunc('month', metric_time), fare, paid from metrics": `
			select * from (select date_trunc('month', started_at) m, sum(fare) from marts.rides group by 1) a
			full join (select date_trunc('month', paid_on::timestamp) m, sum(fare) from marts.rides group by 1) b using (m)`,
		"select metric_time, rides, rides_or_zero, drivers, rides_per_driver from metrics": `
			select ds, n, coalesce(n, 0), joined, n::float8 / nullif(joined, 0) from (select started_at::date ds, sum(1) n from marts.rides group by 1) a
			full join (select joined_at::date ds, count(distinct driver_id) joined from marts.drivers group by 1) b using (ds)`,
		"select driver__joined_at, drivers from metrics": "select date_trunc('hour', joined_at), count(*) from marts.drivers group by 1",
		"select driver__badge, hours from metrics":       "select badge, sum(hours) from marts.shifts left join marts.badges using (driver_id, day) group by 1",

		"select metric_time, fare_so_far_at_start from metrics":                        overSpine("d", "sum(fare)", "ds <= d"),
		"select date_trunc('week', metric_time), fare_so_far from metrics":             lastOfPeriod("week", overSpine("d", "sum(fare)", "ds <= d")),
		"select metric_time, weekly_riders from metrics":                               overSpine("d", "count(distinct rider)", "ds <= d and ds > d - interval '7 days'"),
		"select metric_time, two_months_fare from metrics":                             overSpine("d", "sum(fare)", "ds <= d and ds > d - interval '2 months'"),
		"select date_trunc('month', metric_time), fare_to_date from metrics":           lastOfPeriod("month", overSpine("d", "sum(fare)", "ds <= d and ds >= date_trunc('month', d)")),
		"select metric_time, at_month_start from metrics":                              overSpine("d", "sum(fare) / sum(minutes)", "ds = date_trunc('month', d)"),
		"select metric_time, riders_five_days_ago from metrics":                        overSpine("d", "count(distinct rider)", "ds = d - interval '5 days'"),
		"select date_trunc('month', metric_time), two_months_goal from metrics":        "select month, sum(goal) over (order by month rows 1 preceding) from marts.targets",
		"select date_trunc('quarter', metric_time), riders_five_days_ago from metrics": overSpine("date_trunc('quarter', d)", "count(distinct rider)", "ds = d - interval '5 days'"),
		"select date_trunc('month', metric_time), monthly_change from metrics": `
			select m, total - lag(total) over (order by m) from (select date_trunc('month', started_at) m, sum(fare) total from marts.rides group by 1) months`,

		"select date_trunc('month', metric_time), tier, closing from snapshots": `
			select date_trunc('month', day), tier, sum(balance) from marts.wallets
			where day in (select max(day) from marts.wallets group by date_trunc('month', day)) group by 1, 2`,
		"select balance_change from snapshots where metric_time >= '2024-01-10'": `
			select sum(balance) filter (where day = '2024-03-11') - sum(balance) filter (where day = '2024-01-11') from marts.wallets`,
	} {
		served.Answers(t, question, reference)
	}
}

func refusals(t *testing.T, served *importertest.Served) {
	for question, refusal := range map[string]string{
		"select date_trunc('month', metric_time), fare_so_far_at_start from metrics": "grain_not_supported",
		"select date_trunc('week', metric_time), weekly_riders from metrics":         "grain_not_supported",
		"select date_trunc('quarter', metric_time), fare_to_date from metrics":       "grain_not_supported",
		"select date_trunc('quarter', metric_time), monthly_change from metrics":     "grain_not_supported",
		"select date_trunc('month', metric_time), at_month_start from metrics":       "grain_not_supported",
		"select metric_time, goal from metrics":                                      "grain_not_supported",
		"select ride__started_at, fare_so_far from metrics":                          "dimension_not_reachable",
		"select ride__is_shared, drivers from metrics":                               "dimension_not_reachable",
		"select driver__badge, rides from metrics":                                   "dimension_not_reachable",
		"select closing from snapshots where tier = 'gold'":                          "dimension_not_filterable",
	} {
		served.Refuses(t, question, refusal)
	}
}

func omissions(t *testing.T, served *importertest.Served) {
	for metric, why := range map[string]string{
		"minutes_per_ride":  "two integers",
		"two_months_riders": "only a sum",
		"busy_drivers":      "another metric",
		"gold_closing":      "after its filter",
		"closing_by_rider":  "for each rider",
		"class_b_rides":     "driver__class",
		"silver_rides":      "driver__badges",
		"fare_since_march":  "periods of a metric over time",
		"endless":           "builds on itself",
		"from_the_future":   "sample_rate",
		"second_ride":       "conversion",
		"rough_p90":         "approximate",
		"smuggled":          "not PostgreSQL's",
		"sleepy":            "pg_sleep is not allowed",
		"by_variable":       "template inside a string",
	} {
		served.Refuses(t, "select "+metric+" from metrics", "column_unknown")
		served.Omits(t, metric, why)
	}
	served.Omits(t, "the join from semantic model rides to semantic model licences", "validity window")
	served.Omits(t, "model driver__badges", "not unique")
	served.Omits(t, "join_to_timespine of metric rides_or_zero", "not added")
}
