DBeaver selects whole rows of the catalog, and reads their columns by name. So do these, from a subquery,
since an object's OID is each server's own and the proxy keeps columns that PostgreSQL has dropped.

-- case: dbeaver-session
select current_schema(), session_user

-- case: dbeaver-search-path
show search_path

-- case: dbeaver-database
select datname, encoding, datistemplate, datallowconn, datconnlimit, dattablespace, datcollate, datctype, datacl
from (select d.* from pg_catalog.pg_database d where datname = current_database()) whole

-- case: dbeaver-setting
select name, setting, unit from (select * from pg_catalog.pg_settings where name = $1) whole
-- params: ["standard_conforming_strings"]

-- case: dbeaver-schemas
select s.oid, s.*, description from pg_catalog.pg_namespace s
left join pg_catalog.pg_description on objoid = s.oid and objsubid = 0 and classoid = 'pg_namespace'::regclass
where nspname in ('pg_catalog', 'public') order by nspname

-- case: dbeaver-probe
select * from pg_catalog.pg_enum where 1 <> 1 limit 1

-- case: dbeaver-types
select t.oid, t.*, relkind, format_type(nullif(t.typbasetype, 0), t.typtypmod) as base, description
from pg_catalog.pg_type t
left join pg_catalog.pg_class c on c.oid = t.typrelid
left join pg_catalog.pg_type e on e.oid = t.typelem
left join pg_catalog.pg_description on objoid = t.oid
where t.oid < 10000 and relkind is null and (e.typcategory is null or e.typcategory <> 'C') order by t.oid

-- case: dbeaver-tables
select relname, relkind, relowner, relpersistence, relispartition, relhassubclass, relrowsecurity, reltablespace, reloptions, relacl::text,
       description, bound, key
from (
  select c.*, description, pg_catalog.pg_get_expr(relpartbound, c.oid) as bound, pg_catalog.pg_get_partkeydef(c.oid) as key
  from pg_catalog.pg_class c left join pg_catalog.pg_description on objoid = c.oid and objsubid = 0 and classoid = 'pg_class'::regclass
  where relnamespace = $1 and relkind not in ('i', 'I', 'c')
) whole order by relname
-- params: ["2200"]

-- case: dbeaver-sizes
select pg_catalog.pg_total_relation_size(oid), pg_catalog.pg_relation_size(oid) from pg_class where relname = 'stuck'

-- case: dbeaver-columns
select attname, attnum, atttypid, atttypmod, attlen, attnotnull, attndims, attinhcount, attislocal, attidentity, attgenerated,
       attcollation, attstorage, attoptions, attfdwoptions, fallback, description, objid
from (
  select a.*, pg_catalog.pg_get_expr(adbin, adrelid, true) as fallback, description, objid
  from pg_catalog.pg_attribute a
  left join pg_catalog.pg_attrdef on adrelid = attrelid and adnum = attnum
  left join pg_catalog.pg_description d on objoid = attrelid and d.objsubid = attnum
  left join pg_depend on refobjid = attrelid and refobjsubid = attnum and deptype = 'i' and classid = refclassid
  where attrelid = 'orders'::regclass and not attisdropped
) whole order by attnum

-- case: dbeaver-constraints
select conname, contype, conkey, confkey, relname
from (select k.*, relname from pg_catalog.pg_constraint k join pg_catalog.pg_class c on c.oid = conrelid where relnamespace = 2200) whole

-- case: dbeaver-indexes
select indexrelid, indisunique, indkey::text, expression
from (select i.*, pg_catalog.pg_get_expr(indexprs, indrelid, true) as expression from pg_catalog.pg_index i where indrelid = 'orders'::regclass) whole

-- case: dbeaver-other-objects
select proname as name from (select p.* from pg_catalog.pg_proc p where pronamespace = 2200) p
union all select collname from (select c.* from pg_catalog.pg_collation c where collnamespace = 2200) c
union all select extname from (select e.* from pg_catalog.pg_extension e where extnamespace = 2200) e
