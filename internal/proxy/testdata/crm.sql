-- Each customer is hidden from the subjects whose name has its length.
create table customers (id, region) as values (0, 'north'), (1, 'south'), (2, 'east'), (3, 'west');
alter table customers enable row level security;
create policy own on customers using (id <> length(current_user) % 4);
grant select on customers to staff;
