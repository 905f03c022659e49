-- Percentiles, metrics over time, and grains. over_time_test.go crosses the kinds with grains and filters.
-- case: percentiles-are-exact
select region, measure(middle), measure(top_tenth), sum(revenue), count(*), measure(buyers) from by_day group by rollup (1)
-- means:
select region, percentile_cont(0.5) within group (order by amount), percentile_disc(0.1) within group (order by amount desc) filter (where region = 'north'),
  sum(amount), count(*), count(distinct buyer) from by_day group by rollup (1)
-- case: the-prior-month-keeps-its-31st
select date_trunc('month', day)::date, measure(prior_month) from entries where story = 'prior month' and day >= '2025-06-01' group by 1
-- means:
select date '2025-06-01', 11
-- case: so-does-a-range
select measure(prior_month) from entries where day between '2025-06-01' and '2025-06-30'
-- means:
select 11
-- case: a-date-filter-does-not-starve-a-window
select measure(last_7_days) from entries where day = '2025-03-10'
-- means:
select 6
-- case: a-cumulative-metric-keeps-its-filter
select day, paid_so_far from entries where story = 'own filter' and day <= '2025-04-02'
-- means:
values (date '2025-04-01', 3), ('2025-04-02', 7)
-- case: a-balance-for-each-period
select date_trunc('month', day)::date, sum(balance) from balances group by 1
-- means:
values (date '2025-01-01', 8), ('2025-02-01', 6)
-- case: a-balance-ungrouped
select balance from balances
-- means:
select 6
-- case: a-balance-on-the-date-of-a-subquery
select balance from balances where day = (select min(day) from balances)
-- means:
select 5
-- case: beside-plain-metrics-and-rows
select extract(year from t), extract(quarter from t), sum(revenue), count(*), min(t), measure(running) from by_day where t >= '2024-02-10' group by 1, 2
-- means:
select extract(year from t), extract(quarter from t), sum(amount), count(*), min(t),
  (select sum(amount) from by_day where t < date_trunc('quarter', min(o.t)) + interval '3 months') from by_day o where t >= '2024-02-10' group by 1, 2
-- case: only-rows-without-a-time-are-in-the-null-period
select date_trunc('year', t)::date, sum(revenue), measure(closing) from by_day group by 1 having date_trunc('year', t)::date is null
-- means:
select null::date, sum(amount), null::numeric from by_day where t is null
-- case: a-period-spelled-as-text-in-a-wrapper
select label, sum(running) from (select extract(year from t) || '/' || extract(month from t) as label, t, running from by_day) w
where t between '2024-05-01' and '2024-06-30' group by 1
-- means:
select '2024/' || m, (select sum(amount) from by_day where t < make_date(2024, m + 1, 1)) from generate_series(5, 6) m
-- case: rollup-within-a-period
select date_trunc('year', t)::date, region, measure(weekly_buyers) from by_day where t between '2024-01-01' and '2024-08-20' group by 1, rollup (2)
-- means:
select date '2024-01-01', region, count(distinct buyer) from by_day where t between '2024-08-14' and '2024-08-20' group by rollup (2)
-- case: joined-on-another-dimension
select tag, measure(running) from by_day join (values ('north', 'n'), ('south', 's')) v(region, tag) using (region) where t < '2024-03-01' group by 1
-- means:
select left(region, 1), sum(amount) from by_day where t < '2024-03-01' and region is not null group by 1
-- case: growth
select date_trunc('month', t)::date, measure(growth) from by_day where extract(year from t) = 2024 and extract(month from t) = 7 group by 1
-- means:
select date '2024-07-01', sum(amount) filter (where t >= '2024-07-01')::float8 / sum(amount) filter (where t < '2024-07-01') - 1
from by_day where t >= '2024-06-01' and t < '2024-08-01'
-- case: an-offset-adds-up-across-regions
select sum(v) from (select region, measure(last_month) as v from by_day where t >= '2024-07-01' and t < '2024-08-01' group by 1) g
-- means:
select sum(amount) from by_day where t >= '2024-06-01' and t < '2024-07-01'
-- case: a-running-total-does-not
select sum(v) from (select t, measure(running) as v from by_day group by 1) g
-- refused: metric_not_additive
-- case: nor-does-a-median
select sum(v) from (select region, measure(middle) as v from by_day group by 1) g
-- refused: metric_not_additive
-- case: month-of-the-year-is-no-period
select extract(month from t), measure(running) from by_day group by 1
-- refused: grain_not_supported
-- case: nor-is-a-bucket
select t < '2024-05-10', measure(closing) from by_day group by 1
-- refused: grain_not_supported
-- case: nor-is-an-hour
select date_trunc('hour', t), measure(running) from by_stamp group by 1
-- refused: grain_not_supported
-- case: nor-is-a-week-a-month-ago
select date_trunc('week', t), measure(last_month) from by_day group by 1
-- refused: grain_not_supported
-- case: time-or-another-dimension
select measure(running) from by_day where t > '2024-01-01' or region = 'north'
-- refused: grain_not_supported
-- case: a-period-from-filter
select sum(closing) filter (where t < '2024-01-01') from by_day
-- refused: grain_not_supported
-- case: a-rollup-of-periods
select date_trunc('month', t), measure(closing) from by_day group by rollup (1)
-- refused: grain_not_supported
-- case: a-join-on-time
select d, measure(running) from by_day join generate_series(date '2024-01-01', date '2024-01-03', '1 day') d on t = d group by 1
-- refused: grain_not_supported
-- case: an-offset-without-a-period
select measure(prior) from by_day
-- refused: grain_not_supported
-- case: an-offset-of-a-range-with-gaps
select measure(last_month) from by_day where t in ('2024-03-01', '2024-03-05')
-- refused: grain_not_supported
-- case: a-filter-within-one-day
select measure(running) from by_stamp where extract(hour from t) = 12
-- refused: grain_not_supported
-- case: allowed-grains
select extract(year from t), extract(month from t), sum(monthly), sum(twice_monthly) from by_stamp where t >= '2024-02-01' and t < '2025-01-01' group by 1, 2
-- means:
select extract(year from t), extract(month from t), count(*), 2 * count(*) from by_stamp where t >= '2024-02-01' and t < '2025-01-01' group by 1, 2
-- case: no-grain-at-all
select region, monthly from by_day
-- means:
select region, count(*) from by_day group by 1
-- case: a-grain-that-is-not-listed
select date_trunc('quarter', t), sum(monthly) from by_day group by 1
-- refused: grain_not_supported
-- case: a-derived-metric-keeps-the-grains
select t, sum(twice_monthly) from by_day group by 1
-- refused: grain_not_supported
-- case: a-filter-finer-than-the-grains
select sum(monthly) from by_day where t >= '2024-02-15'
-- refused: grain_not_supported
-- case: a-case-finer-than-the-grains
select sum(case when t = '2024-02-15' then monthly end) from by_day
-- refused: grain_not_supported
