-- Every kind of metric and dimension, several facts, and audiences.
-- case: every-metric
select measure(revenue), measure(units), measure(weight), measure(sale_count), measure(priced), measure(buyers), measure(channels),
  measure(avg_amount), measure(largest), measure(last_sale), measure(first_label), measure(north_revenue), measure(unplaced),
  measure(unit_price), measure(strict_price) from sales
-- case: every-metric-by-remote-dimensions
select area, organic, sum(revenue), sum(units), sum(weight), sum(sale_count), sum(priced), sum(buyers), sum(channels), avg(avg_amount),
  max(largest), max(last_sale), min(first_label), sum(north_revenue), sum(unplaced), sum(unit_price) from sales group by 1, 2
-- case: compound-key
select shop, tier, sum(revenue), count(*) from sales group by 1, 2
-- golden
-- case: uuid-key
select sku, category, price, sum(units) from sales group by 1, 2, 3 order by 1
-- ordered
-- case: reals-booleans-and-varchars
select score, gift, label, sum(revenue) from sales where pack = 12 group by 1, 2, 3
-- case: dimension-of-two-sources
select shop_age / 365, sum(revenue) from sales where shop_age > 0 group by 1
-- case: lookup-key-keeps-its-case
select area, count(*) from sales group by 1
-- case: catalog-days-are-utc
select utc_day, sold_at::date, count(*) from sales where sold_at >= '2024-12-01' group by 1, 2
-- timezone: America/New_York
-- case: zero-denominator-yields-null
select pack, measure(unit_price) from sales group by 1
-- case: zero-denominator-fails
select pack, measure(strict_price) from sales group by 1
-- refused: zero_denominator
-- case: zero-denominator-filtered-out
select pack, measure(strict_price) from sales where pack <> 0 group by 1
-- case: zero-denominator-left-out-by-having
select pack, measure(strict_price) from sales group by 1 having sum(units) <> 0
-- case: zero-denominator-of-no-rows
select measure(strict_price) from sales where shop = 'No sales'
-- case: two-facts
select shop, sum(revenue), sum(refunded), sum(buyers), sum(refund_count), measure(net), measure(refund_rate) from ledger group by 1
-- golden
-- case: two-facts-by-their-own-columns
select date_trunc('month', day), country, sum(revenue), sum(refunded) from ledger where day < '2024-04-01' group by 1, 2
-- case: two-facts-rolled-up
select area, country, measure(refund_rate), measure(buyers), grouping(area, country) from ledger group by cube (1, 2)
-- case: only-the-fact-named
select shop, sum(refunded), count(*) from ledger group by 1
-- means: select shop, sum(refunded), count(*) from ledger where fact = 'refund' group by 1
-- case: two-facts-count-the-model-of-the-view
select shop, measure(net), count(*), count(country) from ledger group by 1
-- means:
select shop, measure(net), count(*) filter (where fact = 'sale'), count(country) filter (where fact = 'sale') from ledger group by 1
-- case: no-metric-reads-the-model-of-the-view
select distinct shop from ledger
-- means: select distinct shop from ledger where fact = 'sale'
-- case: no-metric-reads-the-fact-that-reaches
select reason, count(*) from ledger group by 1
-- means: select reason, count(*) from ledger where fact = 'refund' group by 1
-- case: unreachable-dimension
select reason, sum(revenue) from ledger group by 1
-- refused: dimension_not_reachable
-- case: unreachable-filter
select measure(net) from ledger where channel = 'web'
-- refused: dimension_not_reachable
-- case: view-of-another-audience
select avg(avg_price) from products
-- refused: view_unknown
-- case: view-of-this-audience
select category, avg(avg_price) from products group by 1
-- groups: buying
-- case: metric-of-another-audience
select sum(cost) from sales
-- groups: buying
-- refused: column_unknown
-- case: metric-built-on-another-audience
select sum(margin) from sales
-- refused: column_unknown
-- case: metric-of-this-audience
select area, sum(cost), sum(margin) from sales group by 1
-- groups: finance
