create schema marts;
create table marts.drivers (driver_id integer, city_id integer, is_electric boolean, joined_at timestamp);
create table marts.cities (city_id integer, name text);
create table marts.rides (ride_id bigint, driver_id integer, city_id integer, rider text, started_at timestamp, paid_on date,
  is_shared boolean, fare numeric(8,2), minutes integer, coupon text);
create table marts.wallets (rider text, day date, tier text, balance numeric(10,2));
create table marts.targets (month date, goal integer);
create table marts.shifts (driver_id integer, day date, hours integer);
create table marts.badges (driver_id integer, day date, badge text);
create table marts.licences (driver_id integer, class text, valid_from date, valid_to date);

insert into marts.cities values (1, 'Lyon'), (2, 'Oslo'), (3, 'Kyiv');
insert into marts.drivers values (1, 1, true, '2023-12-30 08:00'), (2, 2, false, '2024-01-02 09:30'), (3, null, true, '2024-02-10 17:00');
insert into marts.rides
select n, 1 + n % 4, 1 + n % 3, 'r' || n % 7, timestamp '2024-01-01' + n * interval '17 hours', date '2024-01-03' + n,
  case when n % 11 > 0 then n % 3 = 0 end, case when n % 13 > 0 then 5 + n * 37 % 100 / 4.0 end, 3 + n % 20, case when n % 5 = 0 then 'C' || n end
from generate_series(0, 220) n where n not between 60 and 66;
insert into marts.wallets
select 'r' || r, date '2024-01-01' + d, case when r < 2 then 'gold' else 'plain' end, 10 * r + d
from generate_series(0, 3) r, generate_series(0, 70, 5) d where r > 1 or d < 55;
insert into marts.targets values ('2024-01-01', 40), ('2024-02-01', 45), ('2024-03-01', 50), ('2024-04-01', 60);
insert into marts.shifts values (1, '2024-01-01', 8), (1, '2024-01-02', 6), (2, '2024-01-01', 4);
insert into marts.badges values (1, '2024-01-01', 'bronze'), (1, '2024-01-02', 'silver');
