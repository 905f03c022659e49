-- Every function and operator, on edge values. With the passes on they run at the source, and with
-- them off in the combiner. A case that mixes in one that the source lacks runs wholly in the combiner.
-- case: every-type
select * from edges
-- case: every-type-in-a-zone
select id, tz, ts, d from edges
-- timezone: Asia/Kathmandu
-- case: logic
select id, not b, b and i2 > 0, b or i2 > 0, b is true, b is not true, b is false, b is not false, b is unknown, b is not unknown,
  b is null, b < true, b = 'yes' from edges
-- case: comparisons
select id, i2 = i4, i4 <> i8, i8 < n, n <= f, r > f, r >= 0.1, r = 0.1::real, i8 = 9007199254740992::float8, n = 2.50,
  i8 > 0.0000000000000000001, i4 is distinct from i2, n is not distinct from null from edges
-- case: comparisons-of-odd-floats
select id, odd = odd, odd > '1e308', odd = 0, odd < 'NaN', odd in ('NaN', 0), greatest(odd, 1), least(odd, 1) from edges
-- case: comparisons-of-text-and-uuids
select id, s < p, s >= 'a', s between 'S' and 'b', s = '', u > '7fffffff-ffff-ffff-ffff-ffffffffffff', greatest(s, p, 'B'), least(s, p) from edges
-- case: comparisons-of-times
select id, d < ts, d = ts::date, ts <= tz, tz > d, far > d, far = 'infinity', d = '2024-02-29 13:00', ts between symmetric '2024-06-01' and d from edges
-- timezone: America/New_York
-- case: lists
select id, i2 in (1, 2.0, null), i2 not in (1, 3), i2 not in (1, null), i4 in (i2, 7), s in ('', 'a,b,,c'), r in (0.1, 2.5), r in (0.1),
  n not between 0 and 3, (i2, b) = (1, false), (i2, b) in ((0, true), (3, null)), (i2, i4) <> (1, 7) from edges
-- case: quantifiers
select id, i2 = any(array[1, 2]), i2 <> all('{1,NULL}'), i2 > any('{}'::int[]), i2 < all('{}'::int[]), s like any(array['a%', '%z']),
  i2 = any(null::int[]), n >= all(array[0, 0.5]) from edges
-- case: choices
select id, case when b then i2 when not b then n end, case i2 when 1 then 'one' when 2 then s else p end, coalesce(n, i4, 0), coalesce(r, n),
  nullif(i2, 1), nullif(n, 0.5), nullif(s, ''), nullif(i4, 7.0), greatest(i2, n, null), least(i4, i8), least(d, ts) from edges
-- case: a-choice-guards-a-division
select id, case when i2 <> 0 then 100 / i2 end, case when n <> 0 then 1 / n else 0 end, i4 / nullif(i2, 0), coalesce(i2, 1 / i2) from edges
-- case: integer-arithmetic
select id, i2 + i2, i2 - 1, i2 * i2, i4::bigint * i2, i4 / 2, i4 % 4, i4 / -4, i8 / 7, i8 % -7, mod(i4, 3), mod(i2, 2::smallint), -i2, +i4, abs(i2) from edges
-- case: least-integer-modulo-minus-one
select id, i4 % -1, i8 % -1 from edges
-- case: numeric-arithmetic
select id, n + i8, n - 0.0001, n * n, n * i8, n % 0.4, mod(i8, 1.5), -n, abs(n), n * n * n, i8 + 1.0 from edges
-- case: numeric-quotients
select id, n / 3, 1 / nullif(n, 0), i4 / 7.0, n / 0.001, n / 3 * 3, (n / 7) * (i2 / 9.0), round(n / 8, 3) from edges
-- case: large-quotients
select id, i8 / 30.0, i8::numeric / 10 from edges
-- case: float-arithmetic
select id, f + r, r + r, r * r, r * 2, f - n, f * i4, f / 3, r / 3::real, -f, abs(r), abs(f), odd + 1, odd / 2, odd * 0, -odd from edges
-- case: rounding-of-numerics
select id, round(n), round(n, 2), round(n, 5), round(n, -1), trunc(n), trunc(n, 1), trunc(n, -2), ceil(n), ceiling(n), floor(n), sign(n),
  round(i4, -1), round(n, null), round(n, -20) from edges
-- case: rounding-of-floats
select id, round(f), trunc(f), ceil(f), floor(f), sign(f), round(r), round(i4), round(f, 1), round(f, -1), sign(i2), floor(i2) from edges
-- case: rounding-of-odd-floats
select id, round(odd), trunc(odd), ceil(odd), floor(odd), sign(odd), abs(odd) from edges
-- case: powers-and-logarithms
select id, power(i2, 2), pow(abs(f), 0.5), i2 ^ 3, power(n, 2), sqrt(abs(f)), sqrt(abs(n)), exp(i2), exp(i2 / 10.0), ln(abs(f) + 1), ln(abs(n) + 2),
  log(abs(f) + 1), log10(abs(n) + 2), pi() * i2 from edges where id <> 6
-- case: powers-of-odd-floats
select id, sqrt(abs(odd)), ln(abs(odd) + 1), power(odd, 0), power(1, odd), exp(least(odd, 1)) from edges
-- case: casts-between-numbers
select id, n::int, n::bigint, f::bigint, r::int, n::numeric(12, 1), f::numeric, r::numeric, f::numeric(20, 2), i8::numeric, i8::float8, i4::real,
  n::float8, n::real, f::real, r::float8, i2::int, i4::boolean, b::int from edges
-- case: casts-to-text
select id, b::text, i8::text, n::text, r::text, f::text, odd::text, u::text, d::text, ts::text, tz::text, far::text, (ts - d)::text, s::varchar(3), s::varchar from edges
-- case: casts-from-text
select id, b::text::boolean, (' ' || i4 || ' ')::int, n::text::numeric, n::text::numeric(12, 1), odd::text::float8, upper(u::text)::uuid,
  d::text::date, ts::text::timestamp, (i2 || ' days')::interval, date(d::text) from edges
-- case: casts-of-text-in-a-zone
select id, tz::text, ts::text::timestamptz from edges
-- timezone: Europe/Berlin
-- case: casts-between-times
select id, d::timestamp, d::timestamptz, ts::date, ts::timestamptz, tz::date, tz::timestamp, date(tz), date(ts), far::timestamp from edges
-- timezone: America/New_York
-- case: a-skipped-midnight
select id, d::timestamptz, ts::timestamptz, date_trunc('day', tz), d::timestamptz::timestamp, date_trunc('month', d) from edges
-- timezone: America/Sao_Paulo
-- case: letter-case
select id, lower(s), upper(s), lower(p), upper(s || 'ÿǆᾳ'), s ilike '%SS%', s not ilike 'ST%', s ilike '%σασ%' from edges
-- case: lengths
select id, length(s), char_length(s), character_length(p), octet_length(s), md5(s) from edges
-- case: substrings
select id, substr(s, 2), substr(s, 0, 3), substr(s, -1, 4), substr(s, i2), substring(s from 2 for 2), substring(s, i2, 3), substring(s for 1),
  substr(s, 2, 0), substr(s, 2, 2147483647), left(s, i2), right(s, i2), left(s, 0), right(s, 2) from edges
-- case: trims-and-pads
select id, btrim(s), ltrim(s), rtrim(s), trim(both 'ac' from s), ltrim(s, p), rtrim(s, ''), btrim(s, 'ez' || p), lpad(s, i2), rpad(s, i2, 'xy'),
  lpad(s, 9, p), rpad(s, 9, '') from edges
-- case: searches
select id, replace(s, p, '<>'), replace(s, '', 'x'), strpos(s, p), position('c' in s), split_part(s, p, 2), split_part(s, ',', -1),
  split_part(s, ',', 9), starts_with(s, p), starts_with(s, 'a'), repeat(p, i2) from edges
-- case: concatenation
select id, s || p, s || i2, n || s, s || b, s || d, concat(s, null, i2, b, n, f, ts), concat_ws(p, s, null, i4), concat_ws(null, s), concat(null) from edges
-- case: like
select id, s like 'a%', s like '%b%', s not like '_____', s like '%\%\_%', s like '%\\', s like p, s like 'e_%_z', s like 'abc%X', s like '',
  s like '\a%' from edges
-- case: like-with-an-escape
select id, s like '50#%#_%' escape '#', s like '%\' escape '', s like '%\' escape '#', s like '5%%%' escape '\' from edges
-- case: date-arithmetic
select id, d + 1, 30 + d, d - i2, d - date '2000-01-01', d + interval '1 month', d - interval '1 year 1 day', interval '36 hours' + d, far + 1 from edges
-- case: timestamp-arithmetic
select id, ts + interval '1 month', ts - interval '1.5 days', ts - d, ts - timestamp '2024-03-10 12:00', tz - timestamptz '2024-03-10 12:00+00',
  ts + i2 * interval '1 week', ts + interval '3' month from edges
-- case: instant-arithmetic
select id, tz + interval '1 day', tz - interval '1 day', tz + interval '24 hours', tz - interval '8 months 1 hour', tz + (ts - d), tz - d from edges
-- timezone: America/New_York
-- case: instant-arithmetic-by-months-and-days
select id, tz - interval '1 month' + interval '1 month 1 day', (tz - interval '1 month 1 day 4 hours 30 minutes') + interval '1 month 1 day',
  timestamptz '2024-02-10 02:30' + (i2 * interval '1 day' + interval '1 month') from edges
-- timezone: America/New_York
-- case: interval-arithmetic
select id, i2 * interval '1 month 1 day 1 second', interval '1 month' * (n % 10), -(ts - d), (ts - d) + interval '1 day', (ts - d) - interval '1 month',
  i2 * interval '10 days' = interval '1 month', i2 * interval '12 hours' >= interval '1 day', interval '1 day 0.000001 seconds' * (i2 / 7.0) from edges
-- case: truncation
select id, date_trunc('microseconds', ts), date_trunc('milliseconds', ts), date_trunc('second', ts), date_trunc('minute', ts), date_trunc('hour', ts),
  date_trunc('day', ts), date_trunc('week', ts), date_trunc('month', ts), date_trunc('quarter', ts), date_trunc('year', ts), date_trunc('decade', ts) from edges
-- case: truncation-in-a-zone
select id, date_trunc('hour', tz), date_trunc('minute', tz), date_trunc('day', tz), date_trunc('week', d), date_trunc('year', tz),
  date_trunc('day', tz, 'Asia/Kathmandu'), date_trunc('hour', tz, 'Asia/Kathmandu') from edges
-- timezone: America/New_York
-- case: truncation-of-far-dates
select id, date_trunc('month', far), date_trunc('week', far::timestamp), far::timestamptz, far + interval '1 day' from edges
-- case: fields
select id, extract(microseconds from ts), extract(milliseconds from ts), extract(second from ts), extract(minute from ts), extract(hour from ts),
  extract(day from d), extract(week from d), extract(month from d), extract(quarter from d), extract(year from d), extract(decade from d),
  extract(dow from d), extract(isodow from d), extract(doy from d), extract(isoyear from d), extract(epoch from d), extract(epoch from ts) from edges
-- case: fields-in-a-zone
select id, extract(hour from tz), extract(day from tz), extract(epoch from tz), date_part('second', tz), date_part('epoch', tz), date_part('hour', d),
  date_part('dow', tz), date_part('year', d), extract(month from far) from edges
-- timezone: America/New_York
-- case: fields-of-intervals
select id, extract(year from v), extract(month from v), extract(day from v), extract(hour from v), extract(minute from v), extract(second from v),
  extract(epoch from v), extract(epoch from ts - timestamp '1700-01-01 00:00:00.000001')
from (select id, ts, i2 * interval '7 months 20 days 13:14:15.000161' as v from edges) spans
-- case: time-zones
select id, tz at time zone 'Europe/Berlin', ts at time zone 'Europe/Berlin', ts at time zone 'America/New_York', timezone('UTC', tz),
  ts at time zone '+05:30', tz at time zone '-03:00', d at time zone 'Asia/Tokyo' from edges
-- case: making-times
select id, make_date(2000 + i2, 2, 28), to_timestamp(i4), to_timestamp(n::float8), to_timestamp(1700000000.123456 + i2) from edges
-- case: one-now
select now() = statement_timestamp(), now() = transaction_timestamp(), now() = current_timestamp, current_date = now()::date,
  localtimestamp = now()::timestamp
-- means: select true, true, true, true, true
-- timezone: Pacific/Kiritimati
-- case: session-values
select current_database(), current_schema(), current_setting('TimeZone'), current_user, version() like 'PostgreSQL %'
-- means: select 'metrics', 'public', 'Europe/Berlin', 'alice', true
-- timezone: Europe/Berlin
-- case: aggregates
select count(*), count(s), count(distinct b), sum(i2), sum(i4), sum(i8), sum(n), sum(r), sum(f), avg(i2), avg(i4), avg(n), avg(f), sum(distinct abs(n)),
  avg(distinct abs(i2)), min(s), max(s), min(odd), max(odd), max(far), min(tz), min(ts - d), bool_and(b), every(i2 > -50), bool_or(b) from edges
-- case: grouping-of-equal-values-that-look-different
select count(*) from (select odd * 0 from edges group by 1) zeroes
union all select count(distinct case when b then interval '1 month' else interval '30 days' end) from edges
-- case: ranking-windows
select id, row_number() over (order by id), rank() over w, dense_rank() over w, percent_rank() over w, cume_dist() over w, ntile(4) over (order by id)
from (select distinct * from edges) e window w as (order by b)
-- case: picking-windows
select id, lag(s) over w, lead(n, 2, 0) over w, lag(d, -1) over w, lag(id, i2) over w, first_value(u) over w, last_value(tz) over w, nth_value(f, 3) over w
from (select distinct * from edges) e window w as (order by id)
-- case: frames
select id, sum(i2) over (order by id rows between 1 preceding and 1 following), count(*) over (order by b groups 1 preceding),
  sum(id) over (order by n range between 1 preceding and 0.5 following), max(id) over (order by d desc range interval '1 year' preceding),
  avg(n) filter (where b) over (order by id), min(s) over (partition by b), count(*) over (order by i4 range between current row and 10 following),
  count(*) over (order by n range 0.0001 preceding)
from (select distinct * from edges) e
-- case: series
select * from generate_series(5, -5, -4) i, generate_series(timestamp '2024-01-31', '2024-04-30', '1 month') m
-- case: series-across-a-clock-change
select * from generate_series(timestamptz '2024-03-09 00:00', '2024-03-12', '1 day') d
union all select * from generate_series(timestamptz '2024-11-03 00:00', '2024-11-03 03:00', '1 hour')
-- timezone: America/New_York
-- case: bits
select id, i4 & i2, i8 | 5, i2 # -1::smallint from edges
-- case: rearranged-text
select id, reverse(s), translate(s, 'abß' || p, 'Σx') from edges
-- case: justified-intervals
select id, justify_days(make_interval(0, 1, 0, i2)), justify_hours(make_interval(0, 0, 0, 1, i2)) from edges
-- case: sample-variance
select var_samp(i2), var_samp(f) from edges
