Metabase's sync keeps the tables that it has a privilege on, and finds comments by casting a formatted name.

-- case: metabase-isolation
set session characteristics as transaction isolation level read uncommitted

-- case: metabase-zone
show timezone;

-- case: metabase-set-zone
set session timezone to 'America/New_York'

-- case: metabase-privileges
with listed as (
  select schemaname, tablename as name from pg_catalog.pg_tables
  union select schemaname, viewname from pg_catalog.pg_views
  union select schemaname, matviewname from pg_catalog.pg_matviews
), quoted as (
  select *, '"' || schemaname || '"."' || replace(name, '"', '""') || '"' as path from listed
  where schemaname !~ '^(pg_|information_)' and pg_catalog.has_schema_privilege(current_user, schemaname, 'usage')
)
select null as role, name as table,
       pg_catalog.has_any_column_privilege(current_user, path, 'select') as select,
       pg_catalog.has_any_column_privilege(current_user, path, 'update') as update,
       pg_catalog.has_table_privilege(current_user, path, 'delete') as delete
from quoted order by name

-- case: metabase-tables
select relname, case relkind when 'r' then 'TABLE' when 'v' then 'VIEW' else null end as "type", description,
       nullif(s.n_live_tup, $1) as estimate
from pg_catalog.pg_namespace n join pg_catalog.pg_class c on relnamespace = n.oid
left join pg_catalog.pg_description on objoid = c.oid and objsubid = $2 and classoid = 'pg_class'::regclass
left join pg_stat_user_tables s using (relname)
where nspname in ($3) and relkind in ('r', 'p', 'v', 'f', 'm') and relname = 'stuck' order by "type"
-- params: ["0", "0", "public"]

-- case: metabase-enums
select typname from pg_type where oid in (select distinct enumtypid from pg_enum)

-- case: metabase-fields
select table_name, column_name, ordinal_position - 1 as "at", format('"%s"."%s"', udt_schema, udt_name) as "type",
       col_description(cast(cast(format('%I.%I', cast(table_schema as text), cast(table_name as text)) as regclass) as oid), ordinal_position),
       column_default, (column_default is null or lower(column_default) like '%nextval(%') and is_identity <> 'NO' as counted,
       is_generated = $1 as made, k.constraint_name is not null as "key?"
from information_schema.columns left join information_schema.key_column_usage k using (table_schema, table_name, column_name, ordinal_position)
where table_schema !~ '^information_schema|pg_'
union all
select relname, attname, attnum - 1, format('%s', typname), col_description(c.oid, attnum), null, false, false, false
from pg_class c join pg_attribute on attrelid = c.oid join pg_type t on t.oid = atttypid where relkind = 'm' and attnum >= 1
order by table_name, "at"
-- params: ["ALWAYS"]

-- case: metabase-foreign-keys
select a.attname, b.attname from pg_constraint
join pg_attribute a on a.attrelid = conrelid and a.attnum = any(conkey)
join pg_attribute b on b.attrelid = confrelid and b.attnum = any(confkey)
where contype = 'f'::char

-- case: metabase-indexes
select trim(both '"' from pg_catalog.pg_get_indexdef(indexrelid, n, false))
from (select indexrelid, (information_schema._pg_expandarray(indkey)).n from pg_index join pg_class c on c.oid = indrelid
      where relnamespace = 'public'::regnamespace and pg_get_expr(indpred, indrelid) is null) keys
where n = 1

-- case: metabase-probe
select true as "_" from "public"."orders" where 1 <> 1 limit 0
