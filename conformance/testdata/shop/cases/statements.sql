-- How statements nest, group, filter and join.
-- case: parameters-are-inferred
select shop, sum(revenue) + $1, $7 as said from sales
where sold_at >= $2 and pack = any($3) and gift is distinct from $4 and price < $5 and channel like $6 and sold_on < $9::date + $10::int
group by 1 having count(*) > $8 order by 1 limit $11 offset $12
-- params: ["0.005", "2024-01-01 00:00", "{1,2,3}", "true", "5.5", "%b%", "hello", "0", "2025-01-01", "7", "4", "1"]
-- timezone: Europe/Berlin
-- ordered
-- case: parameters-of-every-type
select id, coalesce(s, $1), greatest(f, $2), case when b then r else $3 end, u = $4, ts - $5, tz + $6, substr(s, $7), i8 % $8, d between $9 and $10
from edges where $11
-- params: ["none", "1.5", "0.25", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "2024-01-01 12:00", "1 day 2 hours", "2", "10", "2000-01-01", null, "yes"]
-- case: parameters-that-shape-a-call
select date_trunc($1, sold_at at time zone $2), round(sum(revenue), $3) from sales where $4::text is null or shop = $4 group by 1
-- params: ["year", "America/New_York", "1", null]
-- case: a-parameter-of-a-varchar
select count(*) from sales where label = $1 or label in ($2, $3)
-- params: ["a", "B", null]
-- case: a-parameter-outside-the-list
select count(*) from sales where state = any($1)
-- params: ["{paid,lost}"]
-- refused: dimension_value_not_allowed
-- case: hours-around-a-clock-change
select date_trunc('hour', sold_at), count(*) from sales where sold_at::date = '2024-11-03' group by 1 order by 1
-- timezone: America/New_York
-- ordered
-- case: a-wall-clock-in-the-repeated-hour
select sold_at, count(*) from sales where sold_at::timestamp between '2024-11-03 01:15' and '2024-11-03 01:45' group by 1
-- timezone: America/New_York
-- case: a-year-in-a-zone
select count(*), min(sold_at), max(sold_at) from sales where extract(year from sold_at) = 2024
-- timezone: America/New_York
-- golden
-- case: a-cast-of-a-grouped-period
select date_trunc('month', sold_on)::date, extract(year from date_trunc('month', sold_on)), sum(revenue) from sales group by date_trunc('month', sold_on)
-- case: a-cast-of-a-grouped-period-in-a-zone
select date_trunc('month', sold_at)::date, date_trunc('year', date_trunc('month', sold_at)), date_trunc('month', sold_at) + interval '1 day', sum(revenue)
from sales group by rollup (date_trunc('month', sold_at))
-- timezone: Europe/Berlin
-- case: a-constant-in-a-rollup
select 'sold' as what, 7 as seven, gift, sum(revenue) from sales group by rollup (1, seven, 3) order by 1, 2, 3, 4
-- ordered
-- case: one-column-under-two-names-in-a-cube
select a, b, sum(revenue) from (select gift as a, gift as b, revenue from sales) t group by cube (a, b)
-- case: repeated-grouping-sets
select gift, sum(buyers) from sales group by grouping sets ((gift), (gift), (), ())
-- case: only-empty-grouping-sets
select sum(buyers) from sales where shop = 'No sales' group by grouping sets ((), ())
-- case: a-join-that-repeats-rows-only-in-the-total
select tag, sum(revenue) from sales join (values ('Berlin', 'a'), ('Berlin', 'b')) v(shop, tag) using (shop) group by rollup (tag)
-- refused: join_repeats_rows
-- case: a-join-that-repeats-rows-across-groups
select tag, sum(revenue), count(*) from sales join (values ('Berlin', 'a'), ('Berlin', 'b')) v(shop, tag) using (shop) group by tag
-- case: a-join-that-repeats-rows-under-a-limit
select sum(revenue) from sales, generate_series(1, 2) limit 1
-- refused: join_repeats_rows
-- case: a-join-that-repeats-rows-under-having
select shop from sales, generate_series(1, 2) group by 1 having sum(revenue) < 0
-- refused: join_repeats_rows
-- case: two-ungrouped-views
select sum(sales.revenue) from sales join ledger using (shop)
-- refused: join_repeats_rows
-- case: padding-counts-as-a-row-but-for-no-metric
select name, count(*), sum(sale_count), sum(buyers), count(category), sum(1) from (values ('Köln'), ('Paris')) v(name) left join sales on shop = name group by 1
-- case: an-inner-limit-is-kept-below-a-filter
select * from (select shop, sum(revenue) r from sales group by 1 order by 2 desc limit 3) t where shop <> 'Berlin'
-- case: a-window-is-kept-below-a-filter
select * from (select shop, rank() over (order by sum(revenue)) from sales group by 1) t where shop = 'Berlin'
-- case: a-total-is-kept-below-a-filter
select * from (select sum(revenue) from sales) t where false
-- case: a-filter-guards-a-division
select sum(100 / pack), sum(revenue) from (select * from sales where pack <> 0 or shop = 'No sales') t
-- case: a-filter-guards-a-key
select 12 / pack, sum(revenue) from sales where pack in (select * from generate_series(1, 3)) group by 1
-- case: a-filter-on-a-lookup-guards-its-expression
select 10 / size, count(*) from sales where size <> 0 group by 1
-- case: sum-of-a-ratio-of-one-row
select shop, sum(p) from (select shop, gift, sum(unit_price) p from sales group by 1, 2) t where gift = true group by 1
-- case: sum-of-a-ratio-over-a-window
select sum(sum(unit_price)) over () from sales group by shop
-- refused: metric_not_additive
-- case: sum-of-a-rounded-and-scaled-distinct-count
select sum(round(coalesce(b, 0) * 2)::int) from (select sum(buyers) b from sales group by shop) t
-- refused: metric_not_additive
-- case: sum-of-a-ratio-by-a-key-of-another-row
select head, sum(p) from (select first_value(shop) over (order by shop) head, sum(unit_price) p from sales group by shop) t group by 1
-- refused: metric_not_additive
-- case: sum-of-a-ratio-through-a-union
select sum(p) from (select sum(unit_price) p from sales union all select 1) t
-- refused: metric_not_additive
-- case: a-weighted-ratio-adds-up
select sum(p * u) / sum(u) from (select sum(unit_price) p, sum(units) u from sales group by shop) t
-- case: a-closed-dimension-in-a-case
select case when clerk = 'Ann' then 1 end, sum(revenue) from sales group by 1
-- refused: dimension_not_filterable
-- case: a-closed-dimension-in-a-join
select sum(revenue) from sales join (values ('Ann')) v(clerk) using (clerk)
-- refused: dimension_not_filterable
-- case: a-closed-dimension-cast-to-a-condition
select sum(revenue) from sales where strpos(clerk, 'Ann')::boolean
-- refused: dimension_not_filterable
-- case: a-number-outside-the-list
select sum(revenue) from sales where tier::numeric <> 4
-- refused: dimension_value_not_allowed
-- case: a-closed-dimension-after-the-grouping
select clerk, sum(revenue) from sales group by 1 having clerk in ('Ann', 'kept-out')
-- withheld: kept-out
-- case: a-closed-dimension-from-an-outer-query
select * from (select clerk, sum(revenue) from sales group by 1 order by 2 limit 2) t where clerk <> 'kept-out'
-- withheld: kept-out
-- case: a-pattern-on-a-listed-dimension
select shop, sum(revenue) from sales where state not like '%kept-out%' group by 1
-- withheld: kept-out
-- golden
-- case: a-listed-dimension-inside-an-aggregate
select sum(revenue) filter (where state > 'kept-out'), sum(case when state || '' = 'kept-out' then units end) from sales
-- withheld: kept-out
-- case: a-listed-dimension-as-a-key
select replace(state, 'kept-out', '') = state, count(*) from (select state from sales) t group by 1
-- withheld: kept-out
-- case: a-listed-dimension-and-a-computed-value
select count(*) from (select state, 'kept-out' || channel as other from sales) t where state <> other
-- withheld: kept-out
-- case: a-listed-dimension-and-a-folded-constant
select count(*) from sales where sold_on + tier < '2024-06-17'::date + 1
-- withheld: 2024-06-1
-- case: a-listed-dimension-cast-to-a-condition
select count(*) from sales where not strpos(state, 'kept-out')::boolean
-- withheld: kept-out
-- case: a-construct-that-is-not-supported
select shop from sales tablesample system (10)
-- refused: sql_not_supported
-- case: too-many-grouping-sets
select count(*) from sales group by cube (shop, area, gift, pack, size, sku, label), cube (price, score, buyer, organic, opened, channel)
-- refused: statement_too_complex
-- case: a-failing-group-left-out-by-an-outer-filter
select * from (select pack, measure(strict_price) from sales group by 1) t where pack <> 0
-- case: a-correlated-count-of-no-rows
select name, (select count(*) from sales where shop = name), (select sum(buyers) from sales where shop = name),
  exists (select from sales where shop = name and gift), (select sum(revenue) from sales where shop = name having count(*) > 0)
from (values ('Köln'), ('Paris'), (null)) v(name)
-- case: a-correlated-join-that-repeats-no-row
select n, (select sum(revenue) from sales join (values (1), (2)) v(p) on pack = p where size = n) from generate_series(0, 2) n
-- case: a-correlated-top-row
select area, (select shop from sales i where i.area = o.area group by 1 order by sum(revenue) desc limit 1), sum(revenue) from sales o group by 1
-- case: a-cte-used-twice
with s as (select * from sales where gift) select shop, sum(revenue) / (select sum(revenue) from s where pack = 1) from s group by 1
-- case: natural-and-full-joins
select * from (select shop, gift, sum(revenue) from sales where pack = 12 group by 1, 2) a
natural full join (select shop, sum(refunded) refunded from ledger where country = 'it' group by 1) b
-- case: a-cast-applies-to-the-value
select shop, sum(r), sum(p) from (select shop, revenue::int r, unit_price::numeric(9, 1) p from sales) t group by 1
-- means: select shop, sum(revenue)::int, sum(unit_price)::numeric(9, 1) from sales group by 1
-- case: else-zero-fills-a-missing-value
select shop, sum(case when pack = 12 and gift then unit_price else 0 end), sum(case when gift then 0 else buyers end) from sales group by 1
-- means:
select shop, coalesce(sum(unit_price) filter (where pack = 12 and gift), 0), sum(buyers) filter (where gift is not true) from sales group by 1
-- case: arithmetic-on-bare-metrics
select shop, revenue / nullif(units, 0), r2 from (select *, revenue * 2 r2 from sales) t order by shop
-- means: select shop, sum(revenue) / nullif(sum(units), 0), sum(revenue) * 2 from sales group by 1 order by 1
-- ordered
-- case: a-window-over-bare-metrics
select shop, revenue, sum(revenue) over (), rank() over (order by buyers) from sales
-- means: select shop, sum(revenue), sum(sum(revenue)) over (), rank() over (order by sum(buyers)) from sales group by 1
-- case: a-filter-above-an-ungrouped-limit
select * from (select shop, revenue from sales order by revenue desc limit 3) t where revenue < 3000
-- means: select * from (select shop, sum(revenue) revenue from sales group by 1 order by 2 desc limit 3) t where revenue < 3000
-- case: each-arm-groups-on-its-own
select shop, buyers from sales union all select area, buyers from sales
-- means: select shop, sum(buyers) from sales group by 1 union all select area, sum(buyers) from sales group by 1
-- case: a-metric-in-a-product-inside-an-aggregate
select sum(revenue * pack) from sales
-- refused: metric_used_as_value
-- case: two-facts-beside-padding
select name, measure(net), sum(refund_count), count(*) from (values ('Berlin'), ('No sales'), ('Paris')) v(name) left join ledger on shop = name group by 1
-- means:
select name, measure(net), sum(refund_count), count(*) filter (where fact is distinct from 'refund')
from (values ('Berlin'), ('No sales'), ('Paris')) v(name) left join ledger on shop = name group by 1
-- case: an-unnamed-fact-adds-no-group
select shop, sum(refunded) from (select * from ledger) t group by 1
-- means: select shop, sum(refunded) from ledger where fact = 'refund' group by 1
-- case: a-fact-named-only-where-it-is-not-read
select shop, r from (select shop, sum(revenue) r, sum(refunded) unread from ledger group by 1) t
-- case: a-mean-of-groups
select avg(r), avg(p), max(b), count(p) from (select sum(revenue) r, sum(unit_price) p, sum(buyers) b from sales group by shop, gift) t
-- case: spread-of-a-dimension
select shop, stddev(pack), var_pop(price), string_agg(distinct label, ',' order by label), sum(revenue), count(*) from sales group by rollup (1)
-- case: a-literal-beside-a-grouping-key
select pack + 1, 1 as one, coalesce(shop, 'none'), count(*) from sales group by pack + 1, shop having pack + 1 > 3
-- case: exists-asks-for-source-rows
select name, exists (select revenue from sales where shop = name), exists (select * from sales where shop = name),
  exists (select sum(revenue) from sales where shop = name), name in (select shop from sales where gift)
from (values ('Köln'), ('Paris'), (null)) v(name)
-- case: a-zero-denominator-that-is-only-ordered-by
select pack from sales group by 1 order by measure(strict_price) limit 1
-- refused: zero_denominator
-- case: a-zero-denominator-behind-a-case
select pack, case when sum(units) <> 0 then measure(strict_price) end from sales group by 1
-- case: a-division-behind-a-filter-clause
select shop, sum(10 / pack) filter (where pack <> 0), max(case when size <> 0 then 10 / size end), count(distinct 7 / nullif(pack, 0)) from sales group by 1
-- case: a-cast-behind-a-filter
select count(*) from (select * from sales where channel = '') t where length(channel || pack) > 0 and (channel || pack)::int > 1
-- case: a-constant-that-fails-in-a-dead-branch
select count(*) from sales where case when sold_on > '2030-01-01' then sold_on > (channel || '-01-01')::date else true end
-- case: an-empty-series-and-an-empty-leg
select n, sum(revenue) from generate_series(1, 0) n full join sales on pack = n where shop = 'No sales' or shop is null and pack = 12 group by 1
-- case: an-inner-order-is-kept
select shop from (select shop, sum(revenue) r from sales group by 1 order by 2 desc) t
-- ordered
-- case: an-inner-order-is-kept-under-a-limit
select upper(shop) from (select shop, sum(revenue) r from sales group by 1 order by 2 desc) t limit 2
-- ordered
-- case: an-ordered-union
(select shop from sales group by 1 order by sum(revenue) limit 2) union all (select area from sales group by 1) order by 1 desc limit 4
-- ordered
-- case: a-limit-of-a-numeric
select shop from sales group by 1 order by 1 limit 2.5 offset 0.4
-- ordered
-- case: text-of-a-computed-numeric
select shop, sum(revenue)::text, round(sum(revenue) / 3, 2)::text, sum(units) || ' units', (sum(revenue) * 2)::text from sales group by 1
-- case: a-sum-of-quotients
select sum(price / 3), avg(price / 7), sum(price * price * price), sum(buyer), avg(buyer), sum(score), avg(score) from sales
