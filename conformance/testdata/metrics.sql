-- What a metric means, in plain PostgreSQL. A reference view has a row for each source row. A metric
-- that is not a plain sum has a type of its own there, whose SUM and MEASURE are the metric. So most
-- statements run on the reference unchanged, and what comes back is the right answer.
alter schema public rename to raw;
create schema public;

create aggregate measure(numeric) (sfunc = numeric_add, stype = numeric);
create aggregate measure(bigint) (sfunc = int8pl, stype = bigint);
create aggregate measure(float8) (sfunc = float8pl, stype = float8);

-- Declares aggregates that collect their rows, as r, and compute an expression over them.
create procedure define(of regtype, result regtype, expression text, variadic names text[]) language plpgsql as $$
declare
  name text;
begin
  foreach name in array names loop
    execute format('create function final_%s(%s[]) returns %s language sql return (select %s from unnest($1) r)',
                   name, of, result, expression);
    execute format('create aggregate %s(%s) (sfunc = array_append, stype = %2$s[], finalfunc = final_%1$s, initcond = ''{}'')',
                   name, of);
  end loop;
end $$;

create type tally as (counts boolean);
call define('tally', 'bigint', 'count(*) filter (where r.counts)', 'measure');
call define('tally', 'numeric', 'count(*) filter (where r.counts)', 'sum');

create type counted as (key text);
call define('counted', 'bigint', 'count(distinct r.key)', 'measure');
call define('counted', 'numeric', 'count(distinct r.key)', 'sum');

create type fraction as (top numeric, bottom numeric);
call define('fraction', 'float8', 'sum(r.top)::float8 / nullif(sum(r.bottom), 0)::float8', 'measure', 'sum', 'avg');

create type difference as (plus numeric, minus numeric);
call define('difference', 'numeric', 'sum(r.plus) - sum(r.minus)', 'measure', 'sum');

create type peak as (value numeric);
call define('peak', 'numeric', 'max(r.value)', 'measure', 'sum', 'max');

create type latest as (value timestamptz);
call define('latest', 'timestamptz', 'max(r.value)', 'measure', 'max');

create type first_text as (value text);
call define('first_text', 'text', 'min(r.value)', 'measure', 'min');

create function round(float8, int) returns float8 language sql return round($1::numeric, $2);
-- That one would otherwise take the integers, which PostgreSQL rounds as numerics.
create function round(smallint, int) returns numeric language sql return round($1::numeric, $2);
create function round(int, int) returns numeric language sql return round($1::numeric, $2);
create function round(bigint, int) returns numeric language sql return round($1::numeric, $2);
