-- The views of catalog.yaml as tables, with a row for each source row. A metric's column holds what the
-- metric aggregates, so its own aggregate (sum of a sum, avg of an average) means the same on both servers.
create table orders as
select day as order_date, placed_at, packed_at, status, priority, gift, batch, name as customer_name, region,
       price::numeric(38,2) as revenue, 1::bigint as order_count, customer::bigint as customers, price::float8 as average_price
from raw.orders left join raw.customers on customers.id = customer;

create table stuck as select id, 1::bigint as total from raw.stuck;

drop schema raw cascade;

comment on table orders is 'Orders, by who placed them and when.';
comment on column orders.region is 'Where the customer lives.';
comment on column orders.revenue is 'The total price. (Metric: MEASURE or SUM gives its certified value, which adds up across groups.)';
comment on column orders.order_count is '(Metric: MEASURE, SUM or COUNT gives its certified value, which adds up across groups.)';
comment on column orders.customers is '(Metric: MEASURE, SUM or COUNT(DISTINCT) gives its certified value, which does not add up across groups.)';
comment on column orders.average_price is '(Metric: MEASURE, SUM or AVG gives its certified value, which does not add up across groups.)';
comment on column stuck.total is '(Metric: MEASURE, SUM or COUNT gives its certified value, which adds up across groups.)';
