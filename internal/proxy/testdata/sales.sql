-- Every subject but carol may read, and sees its own orders. The auditor sees them all.
create role staff;
create user carol;
create user password_auditor password 'correct-horse' bypassrls in role staff;
create user password_bob password 'correct-horse' in role staff;

create table orders as
select row_number() over ()::int as id, owner, n % 4 as customer, (1000 * place + n)::int as amount
from unnest(array['alice', 'bob', 'dashboard', 'password_bob'] || array(select 'u' || generate_series(1, 50)))
     with ordinality as owners (owner, place),
     generate_series(1, 6) n;
do $$ declare name text; begin
  for name in select distinct owner from orders where owner <> 'password_bob' loop
    execute format('create user %I in role staff', name);
  end loop;
end $$;
alter table orders enable row level security;
create policy own on orders using (owner = current_user);

create view stuck as select 1 as amount from pg_sleep(600);
create view broken with (security_invoker) as select owner::int as amount from orders;
grant select on all tables in schema public to staff;
