package cube

import (
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/importer/importertest"
)

func TestSuite(t *testing.T) {
	importertest.Run(t, importertest.Subject{Provider: at("shop.yml"), View: "orders", Status: "status", Region: "customers__region"})
}

const depot = `
create table zones as select * from (values (0, 'even'), (1, 'odd')) z (id, name);
create table routes as select * from (values ('A', 0, 'express', 1, 12), ('A', 1, 'slow', 0, 30), ('B', 0, 'slow', 1, 7), ('B', 1, 'express', 1, 9))
  r (depot, line, kind, zone, km);
create table parcels as select n as id, chr(65 + n % 2) depot, n % 3 line, 37 * n % 900 grams, (n / 4.0)::numeric(6,2) price,
  timestamp '2024-01-01' + n * interval '7 hours' sent_at from generate_series(1, 60) n;
create table returns as select * from parcels where id % 9 = 0;
create table scans (parcel integer);`

func TestDepot(t *testing.T) {
	served := importertest.NewLab(t, depot).Serve(t, at("depot"))
	const series = ` from generate_series(timestamp '2024-01-01', '2024-01-18', '1 day') d,
		lateral (select d + interval '23:59:59.999' date_to) period join parcels on sent_at <= date_to `
	for question, reference := range map[string]string{
		"select size, routes__kind, count, lines, mean_gross, spread from parcels": `
			select case when (grams + 100) * 2 > 1000 then 'it''s big' else depot end, kind, count(id), count(distinct line), avg(grams + 100), max(grams) - min(grams)
			from parcels left join routes using (depot, line) group by 1, 2`,
		"select express_share from parcels": `
			select 100 * sum(case when kind = 'express' and (grams < 200 or grams > 600) then price end) / sum(price) from parcels left join routes using (depot, line)`,
		"select count from returns where is_express":                 "select count(*) from returns left join routes using (depot, line) where kind = 'express'",
		"select zones__name, count from routes":                      "select name, count(*) from routes left join zones on id = zone group by 1",
		"select date_trunc('day', sent_at), running from parcels":    "select d, count(*)" + series + "group by 1",
		"select date_trunc('day', sent_at), three_days from parcels": "select d, sum(price)" + series + "and sent_at > date_to - interval '3 day' group by 1",
	} {
		served.Answers(t, question, reference)
	}
	for what, why := range map[string]string{
		"parcels.upcoming":                     "leading",
		"parcels.per_line":                     "two integers",
		"parcels.rough_lines":                  "count_distinct_approx",
		"parcels.last_year":                    "multi_stage",
		"parcels.kilometres":                   "{routes}.km",
		"parcels.per_route":                    "{routes.count}",
		"parcels.circular":                     "by itself",
		"parcels.scan_count":                   "sub_query",
		"the join from parcels to scans":       "one_to_many",
		"the join from parcels to zones":       "more than equal columns",
		"the columns of zones in view parcels": "more than one path",
		"cube heavy":                           "reads a query",
		"cube secret":                          "access_policy",
		"Cube view overview":                   "their own cubes",
		"generated.yml":                        "generated.yml:",
	} {
		served.Omits(t, what, why)
	}
	served.Refuses(t, "select postage from parcels", "column_unknown")
	served.Refuses(t, "select id, count from parcels", "column_unknown")
	served.Refuses(t, "select zones__name, count from parcels", "column_unknown")
}
