Npgsql loads every type when it connects, and knows an array by its receive function. Power BI's navigator,
which runs on it, reads information_schema.

-- case: npgsql-types-by-receive-function
select s.nspname, t.typname, t.oid, t.typrelid, t.typbasetype,
       case when pg_proc.proname = 'array_recv' then 'a' else t.typtype end as kind,
       case when pg_proc.proname = 'array_recv' then t.typelem when t.typtype = 'r' then rngsubtype else 0 end as element,
       case when pg_proc.proname in ('array_recv', 'oidvectorrecv') then 2 when t.typtype in ('r', 'd') then 1 else 0 end as pass
from pg_type t
join pg_proc on pg_proc.oid = t.typreceive
join pg_namespace s on s.oid = t.typnamespace
left join pg_range on rngtypid = t.oid
left join pg_type e on e.oid = t.typelem
left join pg_class ec on ec.oid = e.typrelid
where s.nspname = 'pg_catalog' and (t.typtype <> 'c' and e.typtype is distinct from 'c' or ec.relkind = 'c') /* no tables */
order by pass, t.oid

-- case: npgsql-types-in-layers
select s.nspname, layered.*
from (
  select own.*, e.typname as element_name
  from (
    select t.oid, typnamespace, typname, typnotnull, relkind,
           case when p.proname = 'array_recv' then typelem
                when typtype = 'm' then (select rngtypid from pg_range where rngmultitypid = t.oid)
                when typtype = 'd' then typbasetype end as element
    from pg_type t left join pg_proc p on p.oid = typreceive left join pg_class c on c.oid = typrelid
  ) own left join pg_type e on e.oid = element
) layered join pg_namespace s on s.oid = typnamespace
where layered.oid < 10000 and relkind is null
order by case when element is null then 0 else 1 end, layered.oid

-- case: npgsql-composite-fields
select t.oid, attname, atttypid from pg_type t join pg_class c on c.oid = typrelid join pg_attribute on attrelid = typrelid
where typtype = 'c' and relkind = 'c' and attnum > 0 and not attisdropped order by t.oid, attnum

-- case: npgsql-enum-labels
select pg_type.oid, enumlabel from pg_type join pg_enum on enumtypid = pg_type.oid order by oid, enumsortorder

-- case: npgsql-server
select version() like 'PostgreSQL 18.%', current_setting('max_index_keys'), current_setting('integer_datetimes')

-- case: npgsql-pool-reset
discard all

-- case: powerbi-character-set
select CHARACTER_SET_NAME from INFORMATION_SCHEMA.character_sets

-- case: powerbi-tables
select table_schema, table_name, table_type from INFORMATION_SCHEMA.TABLES
where table_schema not in ('pg_catalog', 'information_schema') order by 1, 2

-- case: powerbi-columns
select column_name, ordinal_position, is_nullable, case when data_type like '%time%' then data_type || '!' else data_type end as data_type
from INFORMATION_SCHEMA.COLUMNS where table_schema = 'public' and table_name = 'orders' order by table_name, ordinal_position

-- case: powerbi-relationships
select child.table_name, child.column_name, parent.column_name, r.constraint_schema || '_' || r.constraint_name as name
from (select distinct constraint_catalog, constraint_schema, constraint_name, unique_constraint_schema, unique_constraint_name
      from information_schema.referential_constraints) r
join information_schema.key_column_usage child using (constraint_schema, constraint_name)
join information_schema.key_column_usage parent
  on parent.constraint_schema = r.unique_constraint_schema and parent.constraint_name = r.unique_constraint_name
where parent.table_name = 'orders' and parent.ordinal_position = child.ordinal_position order by name, child.ordinal_position

-- case: powerbi-keys
select k.column_name, k.ordinal_position, case when c.constraint_type = 'PRIMARY KEY' then 'Y' else 'N' end
from information_schema.table_constraints c
join information_schema.key_column_usage k on k.constraint_name = c.constraint_name and k.table_schema = c.table_schema
where c.table_name = 'orders' and c.constraint_type in ('UNIQUE', 'PRIMARY KEY') order by c.constraint_schema || c.constraint_name

-- case: powerbi-values-in-binary
select "_"."placed_at", "_"."gift", "_"."batch", min("_"."order_date") as "a0", sum("_"."revenue") as "a1", avg("_"."average_price") as "a2"
from (select * from "public"."orders" "$Table") "_" group by 1, 2, 3 order by 1, 2, 3 limit 1000001
