-- Floats are multiples of 1/8, so that their sums do not depend on the order of the rows.
create macro pick(n, choices) as choices[n % len(choices) + 1];
create macro sku(n) as printf('%08x-0000-4000-8000-%012x', (n::bigint * 1103515245) % 4294967296, n)::uuid;

create table area (code text collate nocase, name text);
insert into area values ('n', 'North'), ('N', 'Nord'), ('s', 'South'), ('x', null), (null, 'Nowhere'), (null, 'Nowhere else');

create table shop (country text, number integer, name text, tier smallint, opened date, area_code text);
insert into shop values
  ('de', 1, 'Berlin', 1, '2020-02-29', 'n'), ('de', 2, 'münchen', 2, '2023-12-31', 's'), ('de', 3, 'Köln', 3, '2024-01-01', 'N'),
  ('us', 1, 'Boston', 1, '2019-06-30', 'n'), ('us', 2, '_Austin', null, null, 'w'), ('us', 3, 'Berlin', 2, '2021-03-14', null),
  ('fr', 1, null, 2, '2022-10-30', 'x'), ('it', 1, 'No sales', 1, '2024-03-31', 's');

create table product (id uuid, name text, category text, size integer, price decimal(5,2), organic boolean);
insert into product values
  (sku(1), 'Tea', 'drink', 1, 0.10, true), (sku(2), 'Coffee', 'drink', 2, 0.15, false), (sku(3), 'Bread', 'food', 10, 3.25, true),
  (sku(4), 'Salt', 'food', 0, -1.50, null), (sku(5), 'Bag', null, null, null, false), (sku(6), 'Lamp', 'Home', -3, 999.99, false);

create table sale (
  id integer, country text, shop_no smallint, product_id uuid, buyer bigint, sold_at timestamptz, booked_at timestamp, sold_on date,
  channel text collate nocase, label text collate en, state text, clerk text, gift boolean, units smallint, amount decimal(12,2),
  weight double, score real);
insert into sale
select n, pick(n * 7 // 3, ['de', 'us', 'de', 'fr', 'us', 'de', null]), pick(n, [1, 2, 3, 1, 2, 1, 3, 2, 1, 4, null]),
       case when n % 19 > 0 then sku(n * 5 // 2 % 7 + 1) end, case when n % 23 > 0 then 3000000000 + n * n % 17 end,
       moment, case when n % 29 > 0 then moment::timestamp + to_minutes(pick(n // 3, [0, 0, 60, -300])) end,
       moment::date + pick(n // 2, [0, 0, 1, -1, 40])::integer,
       pick(n * 3 // 2, ['ab', 'AB', 'web', 'Web', 'ab ', '', null]), pick(n // 4, ['B', 'a', '_c', 'é', 'a', null]),
       pick(n // 5, ['paid', 'paid', 'open', 'void', 'paid', null]), pick(n // 7, ['Ann', 'Bo', 'Cy']), pick(n // 2, [true, false, false, null, false]),
       pick(n * 5 // 3, [1, 2, 3, 1, 0, 12, -1, null, 2]), case when n % 13 > 0 then (n * 7919 % 20011 - 1500) * 0.01 end,
       case when n % 11 > 0 then n * 37 % 101 / 8 end, pick(n // 3, [0.5, 1.25, -2, 4, null])
from (
  -- The moments gather around the ends of periods, and the clock changes of New York and Berlin.
  select n, pick(n, ['2024-03-10 07:00', '2024-11-03 06:00', '2024-03-31 01:00', '2024-10-27 01:00', '2024-01-01 00:00', '2024-03-01 00:00',
                     '2024-04-01 00:00', '2025-01-01 05:00', '2023-07-03 00:00', '2024-12-30 00:00'])::timestamptz
            + to_microseconds(pick(n // 10, [0, -1, -500, 1800e6, -1800e6, 3600e6, -3600e6, -7200e6, 18000e6, -86400e6, 90061.5e6, 1e12, null])::bigint) as moment
  from range(1, 161) t(n));

create table refund (id bigint, country text, shop_no integer, refunded_on date, reason text, amount decimal(9,3));
insert into refund
select n, pick(n, ['de', 'us', 'it', 'de', null]), pick(n // 2, [1, 2, 3, 1]), case when n % 11 > 0 then date '2023-12-30' + (n * n % 97)::integer end,
       pick(n, ['late', 'broken', null]), case when n % 7 > 0 then n * 1.125 end
from range(1, 31) t(n);

create table edge (
  id integer, b boolean, i2 smallint, i4 integer, i8 bigint, n decimal(12,3), r real, f double, odd double, s text, p text, u uuid,
  d date, ts timestamp, tz timestamptz, far date);
insert into edge (id) values (0);
insert into edge values
  (1, true, 0, 0, 0, 0, 0, 0, 'NaN', '', '', '00000000-0000-0000-0000-000000000000',
   '2024-02-29', '2024-03-10 02:30:00', '2024-03-10 07:00:00+00', 'infinity'),
  (2, false, 1, 7, 1, 0.5, 0.5, 0.5, 'Infinity', 'Straße', 'a', 'ffffffff-ffff-ffff-ffff-ffffffffffff',
   '2021-01-03', '2024-11-03 01:30:00', '2024-11-03 05:30:00+00', '-infinity'),
  (3, true, -1, -7, -1, -0.5, -0.5, -0.5, '-Infinity', '  a b  ', ' ', '80000000-0000-0000-0000-000000000001',
   '2024-12-30', '2023-12-31 23:59:59.999999', '2024-11-03 06:30:00+00', '9999-12-31'),
  (4, false, 2, 2147483647, 9223372036854775807, 2.5, 2.5, 2.5, 1e300, 'İstanbul ǅ ΣΑΣ ŉ', 'Σ', '7fffffff-0000-0000-0000-000000000001',
   '1969-12-31', '1969-12-31 23:59:59.5', '1969-12-31 23:59:59.5+00', '0001-01-01'),
  (5, true, -3, -2147483648, -9223372036854775808, -2.5, -2.5, -2.5, 1e-300, 'a,b,,c', ',', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11',
   '2000-01-31', '2000-01-31 12:00:00', '2024-03-31 00:59:59.999999+00', '1582-10-10'),
  (6, false, 3, 15, 9007199254740993, 999999999.999, 0.1, 0.1, '-0', '50%_off\', '%', null,
   '1900-03-01', '1900-01-01 00:00:00', '1900-01-01 00:00:00+00', '0099-06-15'),
  (7, null, 40, -25, 150, -1.005, 16777216, 1234567.125, 0, 'e' || chr(769) || '👩' || chr(8205) || '💻z', chr(769), null,
   '2023-03-31', '2024-10-27 02:30:00.123456', '2050-07-01 03:04:05.678+00', '2024-01-01'),
  (8, true, -40, 100, -1000, 3.5, 1e-5, 1e15, 1.5, 'abcabc' || chr(10) || 'X', 'bc', null,
   '2018-11-04', '2018-11-04 00:30:00', '2018-11-04 12:00:00+00', null);
