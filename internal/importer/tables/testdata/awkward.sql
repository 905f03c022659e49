-- Every shape of schema that a draft must survive.
create table cities (id integer primary key, code char(3) unique, name text);
create table customers (id integer primary key, name varchar(40), city_id integer references cities);
create table stores (id integer primary key, name text, city_id integer references cities, head_id integer);
create table staff (id integer primary key, name text, manager_id integer references staff, store_id integer references stores);
create table sales (
  id bigint primary key, sold_on date, amount numeric(10,2),
  customer_id integer references customers, payer_id bigint references customers, store_id integer references stores
);
comment on table sales is 'One row a sale: net.';
comment on column customers.name is 'As on the invoice.';
insert into cities values (1, 'OSL', 'Oslo'), (2, 'RM', 'Rome'), (3, null, 'Bern'), (4, null, 'Kyiv');
insert into customers values (1, 'Ada', 1), (2, 'Bo', 2), (3, 'Cy', null);
insert into stores values (1, 'Harbour', 2, 2), (2, 'Hill', 3, 1);
insert into staff values (1, 'Di', null, 1), (2, 'Ed', 1, 2), (3, 'Flo', 2, 2);
alter table stores add foreign key (head_id) references staff;
insert into sales values (1, '2024-01-01', 10.50, 1, 2, 1), (2, '2024-02-01', 4, 2, 2, 2), (3, null, 100, 3, null, 1), (4, null, 1, 1, 1, null);
create view big_sales as select amount from sales where amount > 5;

create table shelves (store_id integer, position integer, label text, primary key (store_id, position));
create table stock (position integer, store_id integer, units integer, foreign key (position, store_id) references shelves (position, store_id));
insert into shelves values (1, 2, 'top'), (2, 1, 'bottom');
insert into stock values (2, 1, 5), (2, 1, 6), (1, 2, 7);

create table weather (city_code char(3) references cities (code), degrees real);
insert into weather values ('OSL', 1.5), ('RM', 20), ('RM', 22), (null, 0);

create table "user" ("select" uuid primary key, "Full ""Name""" text);
create table "Order" ("Group" text, "UserId" uuid references "user", "Net.Price" numeric(6,1), row_count boolean);
insert into "user" values ('00000000-0000-0000-0000-000000000001', 'Gus');
insert into "Order" values ('a', '00000000-0000-0000-0000-000000000001', 1.5, true), ('a', null, 2, false);

create table a_name_that_takes_up_every_one_of_the_sixty_three_bytes_allowed as
  select 1 as a_name_that_takes_up_every_one_of_the_sixty_three_bytes_allowed, 2 as a_name_that_takes_up_every_one_of_the_sixty_three_bytes_allowe2;

create schema archive;
create table archive.sales (amount bigint, customer_id integer references public.customers);
insert into archive.sales values (7, 2), (8, 2);

create table rates (rate numeric, wild numeric, unused numeric);
insert into rates values (0.000000000001, 1e40, null), (12345678.5, 1 / 3.0, null);

create type mood as enum ('good', 'bad');
create domain kilos as numeric(5,1);
create table blobs (hash bytea primary key);
create table events (
  at timestamptz, mood mood, weight kilos, payload jsonb, tags text[], blob bytea references blobs
) partition by range (at);
create table events_2024 partition of events for values from ('2024-01-01') to ('2025-01-01');
insert into events values ('2024-05-05 10:00Z', 'good', 1.5, '{}', '{a}', null);
