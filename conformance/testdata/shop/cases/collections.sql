-- Arrays, set-returning functions, LATERAL, recursion, and the aggregates that need every value.
-- case: ordered-aggregates-see-every-source-row
select area, string_agg(label, '|' order by label desc), array_agg(pack order by pack) filter (where pack > 2), string_agg(distinct channel, ','),
  array_agg(distinct gift), sum(revenue), count(*), measure(buyers) from sales group by 1
-- case: spreads-and-percentiles-of-dimensions
select gift, stddev(size), stddev_pop(price), variance(pack), var_pop(score), stddev_samp(distinct size), percentile_cont(0.3) within group (order by pack),
  percentile_disc(0.25) within group (order by sold_on desc), percentile_cont(0.9) within group (order by price desc), avg(size) from sales group by rollup (1)
-- case: spread-of-one-row-and-of-none
select id, stddev(n), var_pop(n), string_agg(s, ',') filter (where id < 0), array_agg(s) filter (where id < 0) from edges group by 1
-- case: above-the-grouping
select stddev(r), percentile_cont(0.5) within group (order by r), array_agg(r order by r) from (select shop, sum(revenue) as r from sales group by 1) t
-- case: as-windows
select id, array_agg(i2) over w, string_agg(p, '-') over w, stddev_pop(i2) over w from edges group by id, i2, p window w as (order by id rows 2 preceding)
-- case: arrays-of-every-type
select array[b, null], array[i2, i4], array[i8], array[n, null], array[f, odd], array[s, p], array[u], array[d, far], array[ts], array[tz] from edges
-- timezone: Europe/Berlin
-- case: array-functions
select id, a[1], a[0], a[i2], a[2:3], a[:1], a[i2:], cardinality(a), array_length(a, 1), array_upper(a, 2), array_lower(a, 1), array_to_string(a, '+'),
  array_position(a, 'c'), a || p, p || a, a || a, array_append(a, null), array_cat(a, null), a @> array['a'], a <@ array['a', 'b', 'c', ''], a && array['c', p],
  a = array['abca'], 'c' = any (a), 'c' <> all (a), p < any (a), a::text, coalesce(a, '{x}'), a is null
from (select id, i2, p, string_to_array(s, p) as a from edges) t
-- case: array-casts
select '{1,2,NULL}'::int[], array[1, 2]::text[], array[]::int[], ('{' || id || '}')::bigint[], array[id]::text, pg_typeof(array[id])::text, pg_typeof(n)::text from edges
-- case: array-parameters
select shop, sum(revenue) from sales where shop = any ($1) and pack <> all ($2::int[]) and area like any (array['N%', '%h']) group by 1
-- params: ["{Berlin,Boston,\"a,b\"}", "{1,12}"]
-- case: array-of-a-subquery
select array(select shop from sales group by 1 order by sum(revenue) desc limit 3), array(select 1 where false)
-- case: unnest-in-from
select id, x, y, n from (select id, string_to_array(s, ',') as a from edges group by 1, 2) e left join lateral unnest(a, array[1, 2]) with ordinality u(x, y, n) on y is distinct from 2
-- case: lists-in-the-select-list
select id, unnest(a), generate_subscripts(a, 1), generate_series(1, 2) from (select id, string_to_array(s, ' ') as a from edges group by 1, 2) e
-- case: a-list-comes-after-the-grouping
select gift, sum(revenue), generate_series(1, 2) from sales group by 1
-- case: fields-of-a-list-of-rows
select (k).x, (k).n from (select information_schema._pg_expandarray(array['a', 'b']) as k) t
-- case: options
select * from pg_options_to_table(array['a=b=c', 'd=e'])
-- case: lateral-top-n
select a.area, t.* from (select area from sales group by 1) a,
  lateral (select shop, sum(revenue) as r from sales s where s.area = a.area group by 1 order by 2 desc limit 1) t
-- case: lateral-that-repeats-source-rows
select sum(revenue) from sales, generate_series(1, pack)
-- refused: join_repeats_rows
-- case: limit-in-a-correlated-subquery
select area, (select shop from sales s where s.area = o.area group by 1 order by sum(revenue) limit 1 offset 1) from sales o group by 1
-- case: recursion
with recursive months(m, n) as (select date '2024-01-01', 1 union all select (m + interval '1 month')::date, n + 1 from months where n < 4)
select m, n, sum(revenue) from months left join sales on date_trunc('month', sold_on) = m group by 1, 2
-- case: recursion-stops-at-repeats
with recursive r(n) as (select 1 union select n % 3 + 1 from r), plain as (select 9 union select 8) select * from r, plain
-- case: recursion-changes-type
with recursive r(n) as (select 1 union all select n + 0.5 from r where n < 3) select * from r
-- refused: 42804
-- case: json
select json_build_object('a', s, 'b', n, 'c', b, 'd', json_build_object('e', d), 'f', null)::text, to_json(p)::text from edges
-- case: names
select parse_ident('A."b ""c""".é'), 'pg_class'::regclass::oid, 1259::regclass::text, 'int'::regtype::text, format_type(1700, 327686), to_regclass('nothing') is null
-- case: an-unknown-relation
select 'nothing'::regclass
-- refused: view_unknown
-- case: the-tables-behind-the-functions
select * from sutura_internal.keywords
-- refused: view_unknown
-- case: set-config-that-might-not-run
select set_config('TimeZone', 'Asia/Tokyo', false) where false
-- refused: sql_not_supported
-- case: with-ties
select tier, shop from sales group by 1, 2 order by 1 fetch first 4 rows with ties
-- case: with-ties-in-a-subquery
select sum(r) from (select tier, shop, sum(revenue) as r from sales group by 1, 2 order by tier desc nulls last fetch first 2 rows with ties) t
-- case: a-row-in-a-subquery
select area, gift, (area, gift) in (select area, gift from sales where pack = 12 group by 1, 2), sum(revenue) from sales
where (shop, organic) not in (select 'Berlin', true) group by 1, 2
-- case: timestamp-precision
select id, ts::timestamp(0), tz::timestamptz(3), d::timestamp(0), (ts + interval '0.0005 s')::timestamp(3), current_timestamp(0) > tz, localtimestamp(3) > ts from edges
-- case: regexp-match
select id, regexp_match(s, '(A)(x)?(.)', 'i'), (regexp_match(s, 'b.'))[1] from edges
