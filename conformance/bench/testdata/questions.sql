-- After `means` comes what PostgreSQL, postgres_fdw and Trino run. Its joins are inner ones, which is the
-- best for them and gives the same rows here, since TPC-H has no orphans.
-- case: S1, one day by priority
select priority, sum(revenue), measure(order_count) from orders where order_date = date '1995-03-15' group by 1
-- means:
select o_orderpriority, sum(o_totalprice), count(*) from orders where o_orderdate = date '1995-03-15' group by 1
-- case: S2, 1995 by month
select date_trunc('month', order_date)::date, sum(revenue), measure(order_count) from orders
where order_date >= date '1995-01-01' and order_date < date '1996-01-01' group by 1
-- means:
select date_trunc('month', o_orderdate::timestamp)::date, sum(o_totalprice), count(*) from orders
where o_orderdate >= date '1995-01-01' and o_orderdate < date '1996-01-01' group by 1
-- case: X1, an extract of 1995's order lines
select ship_date, order_key, line_number, ship_mode, sum(net_revenue) from lines
where ship_date >= date '1995-01-01' and ship_date < date '1996-01-01' group by 1, 2, 3, 4
-- means:
select l_shipdate, l_orderkey, l_linenumber, l_shipmode, sum(l_extendedprice * (1 - l_discount)) from lineitem
where l_shipdate >= date '1995-01-01' and l_shipdate < date '1996-01-01' group by 1, 2, 3, 4
-- case: X2, two thirds of the orders by day and customer
select order_date, customer_name, segment, sum(revenue) from orders where order_date < date '1996-06-01' group by 1, 2, 3
-- means:
select o_orderdate, c_name, c_mktsegment, sum(o_totalprice) from orders join customer on c_custkey = o_custkey
where o_orderdate < date '1996-06-01' group by 1, 2, 3
-- case: F1, one day by segment
select segment, sum(revenue) from orders where order_date = date '1995-03-15' group by 1
-- means:
select c_mktsegment, sum(o_totalprice) from orders join customer on c_custkey = o_custkey
where o_orderdate = date '1995-03-15' group by 1
-- case: F2, 1995 by region and month
select region, date_trunc('month', order_date)::date, sum(revenue) from orders
where order_date >= date '1995-01-01' and order_date < date '1996-01-01' group by 1, 2
-- means:
select r_name, cast(date_trunc('month', cast(o_orderdate as timestamp)) as date), sum(o_totalprice)
from orders join customer on c_custkey = o_custkey join nation on n_nationkey = c_nationkey join region on r_regionkey = n_regionkey
where o_orderdate >= date '1995-01-01' and o_orderdate < date '1996-01-01' group by 1, 2
-- case: F3, one nation and segment by year
select extract(year from order_date), sum(revenue) from orders where nation = 'GERMANY' and segment = 'BUILDING' group by 1
-- means:
select extract(year from o_orderdate), sum(o_totalprice)
from orders join customer on c_custkey = o_custkey join nation on n_nationkey = c_nationkey
where n_name = 'GERMANY' and c_mktsegment = 'BUILDING' group by 1
-- case: F4, distinct customers by segment
select segment, measure(customers) from orders group by 1
-- means:
select c_mktsegment, count(distinct o_custkey) from orders join customer on c_custkey = o_custkey group by 1
-- case: F5, average order by nation
select nation, measure(avg_order_value) from orders group by 1
-- means:
select n_name, cast(sum(o_totalprice) as double precision) / count(o_totalprice)
from orders join customer on c_custkey = o_custkey join nation on n_nationkey = c_nationkey group by 1
-- case: F6, TPC-H Q14
select measure(promo_share) from lineitems where ship_date >= date '1995-09-01' and ship_date < date '1995-10-01'
-- means:
select cast(sum(case when p_type like 'PROMO%' then l_extendedprice * (1 - l_discount) else 0 end) as double precision)
     / cast(sum(l_extendedprice * (1 - l_discount)) as double precision)
from lineitem join part on p_partkey = l_partkey where l_shipdate >= date '1995-09-01' and l_shipdate < date '1995-10-01'
-- case: F7, 1995 by region and manufacturer
select region, manufacturer, sum(net_revenue) from lineitems
where ship_date >= date '1995-01-01' and ship_date < date '1996-01-01' group by 1, 2
-- means:
select r_name, p_mfgr, sum(l_extendedprice * (1 - l_discount))
from lineitem join orders on o_orderkey = l_orderkey join part on p_partkey = l_partkey
join customer on c_custkey = o_custkey join nation on n_nationkey = c_nationkey join region on r_regionkey = n_regionkey
where l_shipdate >= date '1995-01-01' and l_shipdate < date '1996-01-01' group by 1, 2
