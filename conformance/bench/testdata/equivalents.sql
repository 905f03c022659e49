-- For each BI case whose own statement would mean something else over plain.sql's view, what one would write there.
-- Where any 100 rows will do, the limit is added.
-- case: powerbi-01
select * from all_columns
-- case: powerbi-02
select * from all_columns
-- case: powerbi-06
select segment, sum(urgent)::float8 / count(*) from orders where region = 'EUROPE' and status in ('F', 'P') group by 1
-- case: powerbi-14
select extract(year from order_date) || ' Q' || extract(quarter from order_date), count(distinct customer) from orders group by 1
-- case: tableau-02
select sum(urgent)::float8 / count(*) from orders where region = 'ATLANTIS' having count(*) > 0
-- case: tableau-03
select count(distinct customer), sum(revenue)::float8 / count(revenue), segment from orders group by 3
-- case: tableau-05
select date_trunc('month', order_date::timestamp), count(*) from orders where order_date between '1995-01-01' and '1995-12-31' group by 1
-- case: tableau-17
select region, count(distinct customer) filter (where extract(year from order_date) = 1996),
       sum(case when extract(year from order_date) = 1995 then revenue else 0 end)
from orders group by 1
-- case: tableau-21
select 1, sum(revenue)::float8 / count(revenue) from orders where segment = 'BUILDING' group by 1
-- case: tableau-23
select * from all_columns where 0 = 1
-- case: metabase-02
select substring(nation, 1, 1234), order_date, sum(revenue), sum(urgent)::float8 / count(*) from orders group by 1, 2
-- case: metabase-10
select nation, count(distinct customer) from orders where lower(nation) like '%an%' and (status <> 'P' or status is null)
group by 1 order by 2 desc, 1
-- case: superset-03
select region, sum(revenue)::float8 / count(revenue) from orders where priority <> '5-LOW' group by 1 order by 2 desc limit 1000
-- case: superset-06
select order_date, nation, sum(revenue) from orders group by 1, 2 order by 1 desc, 2, 3 limit 50 offset 100
-- case: superset-07
select count(distinct customer) from orders where order_date >= '1997-01-01' and (region is null or region in ('ASIA', 'EUROPE'))
-- case: looker_studio-03
select extract(month from order_date)::integer, sum(urgent)::float8 / count(*) from orders group by 1 order by 2 desc
-- case: grafana-02
select order_date, sum(urgent)::float8 / count(*) from orders where order_date between '1997-01-01' and '1997-01-31' group by 1 order by 1
-- case: dbeaver-01
select * from all_columns
-- case: excel-01
select region, sum(revenue) from orders where order_date >= '1998-01-01' group by 1 order by 1
-- case: agent-03
select coalesce(region, 'ALL'), count(distinct customer), sum(urgent)::float8 / count(*) from orders group by rollup (orders.region)
-- case: agent-04
select segment, sum(revenue) filter (where status = 'F'), count(distinct customer) filter (where split_part(priority, '-', 1)::int <= 2)
from orders group by 1
-- case: agent-05
select region, count(distinct customer) from orders group by 1 union all select 'TOTAL', count(distinct customer) from orders
