-- Kinds of fault that products like this one have shipped.
-- case: the-end-of-a-range-is-kept
select sold_at, count(*) from sales where sold_at >= '2024-03-31 23:00' and sold_at < '2024-04-01' group by 1
-- case: the-end-of-a-period-is-kept
select max(sold_at), sum(revenue) from sales where date_trunc('month', sold_at) <= '2024-03-01' and sold_at::date <= '2024-03-31'
-- golden
-- case: a-parameter-keeps-its-place
select sum(north_revenue), sum(revenue) from sales where channel = $1 and shop <> $2
-- params: ["web", "Boston"]
-- case: one-null-group-across-facts
select country, sum(revenue), sum(refunded) from ledger where country is null group by 1
-- case: two-facts-do-not-multiply
select sum(revenue), sum(refund_count) from ledger where shop = 'Berlin'
-- case: a-case-blind-column-keeps-its-groups
select channel, count(*), count(distinct channel) over_one from sales group by 1
-- case: a-case-blind-column-filters-by-bytes
select count(*) filter (where channel = 'ab'), count(*) filter (where channel like 'W%'), count(*) filter (where channel in ('AB', 'x')),
  count(distinct channel), max(strpos(channel, 'B')) from sales where channel <> 'web'
-- case: an-average-is-not-rounded
select avg(avg_price) from products where category = 'drink'
-- groups: buying
-- case: no-rows-give-null
select sum(revenue), avg(avg_amount), min(first_label), sum(sale_count), sum(buyers), count(*), avg(pack) from sales where shop = 'No sales'
-- case: the-sort-order-of-a-source-is-not-trusted
select label, min(shop), max(shop) from sales where label > 'A' group by 1 order by 1 limit 3
-- ordered
-- case: a-probe-for-temporary-tables
create temporary table probe (a int)
-- refused: statement_not_allowed
-- case: a-probe-of-positions
select shop, sum(revenue) from sales group by 9
-- refused: 42P10
-- case: the-session-outlives-the-probes
select shop, sum(revenue) from sales group by 1
-- case: a-case-without-else-in-a-list
select count(*) from sales where case when gift then 'Web' end in ('Web', 'x')
-- case: a-case-without-else-like-a-pattern
select count(*) from sales where case when gift then 'Web' end like '%e%'
-- case: a-case-without-else-of-a-lookup
select count(*) from sales where case when organic then 5 end in (5, 6)
-- case: in-a-subquery-of-another-scale
select n, n in (select price from sales group by 1), n < any (select price from sales where price between 0 and 1 group by 1), n = any (a)
from (select sum(priced) as n, array(select price from sales where price is not null group by 1) as a from sales where pack = 99) t
