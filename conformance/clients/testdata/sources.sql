-- The sources' tables. Prices are multiples of a quarter, so that a float sums them exactly in any order.
create schema raw;

create table raw.customers (id integer primary key, name text, region text);
insert into raw.customers
select n, 'Customer ' || to_char(n, 'FM00'), (array['Asia', 'Côte d''Azur', 'Europe', 'North, "far"'])[n % 4 + 1]
from generate_series(1, 40) n;

-- Customers 0 and 41 do not exist, so their orders fall in the NULL region.
create table raw.orders (
  id bigint primary key, customer integer, day date, placed_at timestamptz, packed_at timestamp,
  status text, priority integer, gift boolean, batch uuid, price numeric(15,2)
);
insert into raw.orders
select n, n * n % 1009 % 42, date '2024-01-01' + n % 250,
       timestamptz '2024-03-30 22:30:00.25+00' + n % 3 * interval '1 day', timestamp '2024-04-02 08:15' + n % 2 * interval '1 hour',
       (array['open', 'paid', 'sent'])[n % 3 + 1], n % 5 + 1, n % 7 = 0, md5((n % 2)::text)::uuid, n * 37 % 4001 / 4.0
from generate_series(1, 1000) n;

create table raw.stuck (id integer primary key);
