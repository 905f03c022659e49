create user alice;
create user bob;
create user carol;
create table orders (rep, amount) as values ('alice', 1200.00), ('alice', 350.50), ('bob', 90.00), ('bob', 15.25), ('bob', 400.00);
alter table orders enable row level security;
create policy own on orders using (rep = current_user);
grant select on orders to alice, bob;
