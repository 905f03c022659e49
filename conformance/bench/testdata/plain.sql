-- The catalog's view of orders as a plain one, with a row for each order. PostgreSQL drops the joins that a
-- statement does not need.
drop schema if exists plain cascade;
create schema plain;
create view plain.orders as
select o_orderdate as order_date, o_orderstatus as status, o_orderpriority as priority,
       c_name as customer_name, c_mktsegment as segment, n_name as nation, r_name as region,
       o_totalprice as revenue, o_custkey as customer, (o_orderpriority = '1-URGENT')::int as urgent
from orders
left join customer on c_custkey = o_custkey
left join nation on n_nationkey = c_nationkey
left join region on r_regionkey = n_regionkey;

-- Every dimension with every metric.
create view plain.all_columns as
select order_date, status, priority, customer_name, segment, nation, region, sum(revenue) as revenue, count(*) as order_count,
       count(distinct customer) as customers, sum(revenue)::float8 / count(revenue) as avg_order_value,
       sum(urgent)::float8 / count(*) as urgent_share
from plain.orders group by 1, 2, 3, 4, 5, 6, 7;
