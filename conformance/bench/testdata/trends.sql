-- Metrics that SQL has no one aggregate for. After `means` comes an equivalent over plain.sql's view.
-- case: median, equivalent
select region, measure(median_order) from trends group by 1
-- means:
select region, percentile_cont(0.5) within group (order by revenue) from orders group by 1
-- case: running-total, equivalent
select date_trunc('month', order_date)::date, region, measure(running_revenue) from trends
where order_date >= '1995-01-01' and order_date < '1996-01-01' group by 1, 2
-- means:
select * from (
  select month, region, sum(revenue) over (partition by region order by month)
  from (select date_trunc('month', order_date::timestamp)::date as month, region, sum(revenue) as revenue
        from orders where order_date < '1996-01-01' group by 1, 2))
where month >= '1995-01-01'
-- case: month-to-date, equivalent
select order_date, measure(month_to_date) from trends where order_date >= '1995-01-01' and order_date < '1995-04-01' group by 1
-- means:
select order_date, sum(sum(revenue)) over (partition by date_trunc('month', order_date::timestamp) order by order_date)
from orders where order_date >= '1995-01-01' and order_date < '1995-04-01' group by 1
-- case: rolling-distinct, equivalent
select order_date, measure(weekly_customers) from trends where order_date between '1995-03-01' and '1995-03-31' group by 1
-- means:
select day::date, (select count(distinct customer) from orders where order_date between day::date - 6 and day::date)
from generate_series(timestamp '1995-03-01', '1995-03-31', '1 day') day
-- case: prior-month, equivalent
select date_trunc('month', order_date)::date, sum(revenue), measure(prior_month) from trends
where order_date >= '1995-01-01' and order_date < '1996-01-01' group by 1
-- means:
select * from (
  select month, revenue, lag(revenue) over (order by month)
  from (select date_trunc('month', order_date::timestamp)::date as month, sum(revenue) as revenue
        from orders where order_date >= '1994-12-01' and order_date < '1996-01-01' group by 1))
where month >= '1995-01-01'
-- case: closing-balance, equivalent
select date_trunc('quarter', order_date)::date, measure(closing_value) from trends group by 1
-- means:
select date_trunc('quarter', order_date::timestamp)::date, sum(revenue) from orders
where order_date in (select max(order_date) from (select distinct order_date from orders) group by date_trunc('quarter', order_date::timestamp))
group by 1
