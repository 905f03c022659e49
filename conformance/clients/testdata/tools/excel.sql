Excel's add-in for PostgreSQL matches everything with LIKE, and hands whole rows to information_schema's own functions.

-- case: excel-tables
select relname as Name, pg_get_userbyid(relowner) as Owner, relhassubclass, relnatts, conkey
from pg_class c join pg_namespace s on s.oid = relnamespace left join pg_constraint on conrelid = c.oid and contype = 'p'
where relkind = 'r' and not nspname like E'pg\\_%' and nspname::varchar like E'public' and c.oid::varchar like '%' order by Name

-- case: excel-columns
select attname, attnotnull = 'f' as Nullable,
       information_schema._pg_numeric_precision(information_schema._pg_truetypid(a.*, t.*), information_schema._pg_truetypmod(a.*, t.*))
         ::information_schema.cardinal_number as Precision,
       information_schema._pg_numeric_scale(atttypid, atttypmod) as Scale, information_schema._pg_datetime_precision(atttypid, atttypmod),
       exists (select null from pg_constraint where conrelid = attrelid and attnum = any (conkey)) as IsKey, serial.relname
from pg_attribute a join pg_type t on t.oid = atttypid
left join (pg_depend join pg_class serial on objid = serial.oid and relkind = 'S' and classid = 'pg_class'::regclass::oid)
  on refobjid = attrelid and refobjsubid = attnum
where attrelid = 'orders'::regclass and attnum > 0 and attisdropped is false order by attnum
