-- Formatting, regular expressions and the rarer functions of text, time and numbers, on edge values.

-- case: to_char_dates
SELECT id, to_char(d, 'YYYY-MM-DD'), to_char(d, 'FMMonth FMDDth, YYYY'), to_char(d, 'Day Dy MON IYYY-"W"IW-ID Q WW DDD J CC'),
  to_char(far, 'YYYY-MM-DD'), to_char(ts, 'HH12:MI:SS.US AM TZ OF'), to_char(ts, 'TMMonth'), to_char(ts, ''), to_char(ts, p)
FROM edges

-- case: to_char_in_utc
SELECT id, to_char(tz, 'YYYY-MM-DD HH24:MI:SS.MS'), to_char(tz, 'HH24:MI TZ tz OF TZH:TZM'), to_char(d, 'DD HH24 OF')
FROM edges
-- timezone: UTC

-- case: to_char_in_new_york
SELECT id, to_char(tz, 'YYYY-MM-DD HH24:MI:SS.MS'), to_char(tz, 'HH24:MI TZ tz OF TZH:TZM'), to_char(d, 'DD HH24 OF')
FROM edges
-- timezone: America/New_York

-- case: to_char_in_kathmandu
SELECT id, to_char(tz, 'YYYY-MM-DD HH24:MI:SS.MS'), to_char(tz, 'HH24:MI TZ tz OF TZH:TZM'), to_char(d, 'DD HH24 OF')
FROM edges
-- timezone: Asia/Kathmandu

-- case: to_char_in_offset
SELECT id, to_char(tz, 'YYYY-MM-DD HH24:MI:SS.MS'), to_char(tz, 'HH24:MI TZ tz OF TZH:TZM'), to_char(d, 'DD HH24 OF')
FROM edges
-- timezone: -03:30

-- case: to_char_in_hours
SELECT id, to_char(tz, 'YYYY-MM-DD HH24:MI:SS.MS'), to_char(tz, 'HH24:MI TZ tz OF TZH:TZM'), to_char(d, 'DD HH24 OF')
FROM edges
-- timezone: 5.5

-- case: to_char_in_etc
SELECT id, to_char(tz, 'YYYY-MM-DD HH24:MI:SS.MS'), to_char(tz, 'HH24:MI TZ tz OF TZH:TZM'), to_char(d, 'DD HH24 OF')
FROM edges
-- timezone: Etc/GMT+5

-- case: to_char_intervals
SELECT id, to_char(ts - d, 'DD HH24:MI:SS.US'), to_char(i2 * interval '5 months 1 day 90 minutes', 'YYYY MM DDD HH12 SSSS')
FROM edges

-- case: to_char_numbers
SELECT id, to_char(n, 'FM999G999G990D00'), to_char(n, '$9,999.99MI'), to_char(i2, '000PR'), to_char(i4, 'S9999999999'),
  to_char(i8, '9,999,999,999,999,999,999'), to_char(f, '9990.0%'), to_char(r, 'FM99999999.999'), to_char(odd, '99999999.9')
FROM edges

-- case: to_char_groups
SELECT to_char(sold_on, 'YYYY-MM') AS month, count(*) FROM sales GROUP BY 1

-- case: to_date_and_back
SELECT id, to_date(to_char(d, 'DD Mon YYYY'), 'DD Mon YYYY'), to_date(to_char(d, 'IYYYIW'), 'IYYYIW'),
  to_timestamp(to_char(ts, 'YYYYMMDDHH24MISS'), 'YYYYMMDDHH24MISS'), to_timestamp(tz::text, 'YYYY-MM-DD HH24:MI:SS'),
  to_timestamp('2024-03-10 02:30 -03:30', 'YYYY-MM-DD HH24:MI TZH:TZM')
FROM edges
-- timezone: America/New_York

-- case: to_date_as_a_filter
SELECT id, d
FROM edges WHERE d >= TO_DATE('2000-01-31', 'YYYY-MM-DD') AND ts < TO_TIMESTAMP('2024-03-10 02:30:00.000000', 'yyyy-MM-dd HH24:mi:ss.US')

-- case: to_date_of_no_day
SELECT to_date('2023-02-29', 'YYYY-MM-DD')
-- refused: 22008

-- case: to_date_of_no_number
SELECT to_date('2023-xx-01', 'YYYY-MM-DD')
-- refused: 22007

-- case: to_date_by_a_rare_pattern
SELECT to_date('2460000', 'J')
-- refused: sql_not_supported

-- case: to_date_with_no_year
SELECT to_date('03-04', 'MM-DD')
-- refused: sql_not_supported

-- case: to_char_with_a_currency
SELECT to_char(1, 'L999')
-- refused: sql_not_supported

-- case: regexp_operators
SELECT id, s ~ '^a.*X$', s ~* 'STRA|σας', s !~ '\w\s', s !~* '^[[:upper:]]', s ~ p, regexp_like(s, '^x', 'in')
FROM edges

-- case: regexp_filter
SELECT id, s
FROM edges WHERE s OPERATOR(pg_catalog.~) '^(a.*)$' COLLATE pg_catalog.default

-- case: similar
SELECT id, s SIMILAR TO '%(b|ß)_+', s NOT SIMILAR TO '[0-9]{2}#%#_%' ESCAPE '#', substring(s SIMILAR '%#"b_*#"c%' ESCAPE '#')
FROM edges

-- case: regexp_functions
SELECT id, substring(s FROM '[a-c]+'), substring(s FROM '(x)?b'), regexp_count(s, 'b*'), regexp_count(s, 'A', 2, 'i'),
  regexp_substr(s, '\w+', 1, 2), regexp_substr(s, '(a)(.)', 1, 1, 'i', 2), regexp_replace(s, '(\w)(\w)', '\2\1<\&>'),
  regexp_replace(s, 'b*', '-', 'g'), regexp_replace(s, '.', '_', 2, 3), regexp_replace(s, '^.', '', 1, 0, 'n')
FROM edges

-- case: regexp_malformed
SELECT 'a' ~ '('
-- refused: 2201B

-- case: regexp_back_reference
SELECT 'aa' ~ '(a)\1'
-- refused: sql_not_supported

-- case: regexp_lookahead
SELECT 'aa' ~ 'a(?=a)'
-- refused: sql_not_supported

-- case: regexp_start
SELECT regexp_count('a', 'a', 0)
-- refused: 22023

-- case: characters
SELECT id, initcap(s), reverse(s), translate(s, 'aaßb,', 'xyΩ'), translate(s, p, ''), ascii(s), ascii(p), chr(abs(i2) * 1000 + 65), bit_length(s),
  overlay(s PLACING p FROM 2), overlay(s PLACING 'é' FROM 3 FOR i2), to_hex(i4), to_hex(i8)
FROM edges

-- case: quoting
SELECT id, quote_ident(s), quote_ident('user'), quote_ident('name'), quote_literal(s || ''''), quote_literal(n), quote_nullable(d), quote_nullable(b),
  format('%s|%L|%1$8s|%-8s|%%', s, p), format('%3$I %2$s %1$s', b, ts, 'Order'), format(NULL), format('plain')
FROM edges

-- case: format_too_few
SELECT format('%s %s', 1)
-- refused: 22023

-- case: format_null_identifier
SELECT format('%I', NULL)
-- refused: 22004

-- case: chr_zero
SELECT chr(0)
-- refused: 54000

-- case: overlay_before_the_start
SELECT overlay('abc' PLACING 'x' FROM 0)
-- refused: 22011

-- case: age
SELECT id, age(ts, d), age(d, timestamp '2020-01-31 12:00'), age(tz, timestamptz '2024-02-29 23:00+00'), age(d, d), age(current_date)
FROM edges
-- timezone: America/New_York

-- case: making_times
SELECT id, make_timestamp(2024, 2, 29, abs(i2) % 25, 0, abs(f) / 1e15), make_timestamptz(2024, 11, 3, id, 30, 0.5),
  make_timestamptz(2024, 3, 31, id, 30, 0, 'Europe/Paris'), make_interval(), make_interval(i2, 1, i2), make_interval(days => i2, secs => r), make_interval(1, mins => id)
FROM edges
-- timezone: America/New_York

-- case: make_timestamp_minute
SELECT make_timestamp(2024, 1, 1, 0, 60, 0)
-- refused: 22008

-- case: make_interval_unknown_name
SELECT make_interval(minutes => 1)
-- refused: 42883

-- case: date_bin
SELECT id, date_bin('15 minutes', ts, timestamp '2001-01-01 00:05'), date_bin('7 days', tz, timestamptz '2001-01-01'), date_bin('1 day', far, date '2001-01-01')
FROM edges WHERE id <> 4
-- timezone: America/New_York

-- case: date_bin_of_months
SELECT date_bin('1 month', now(), now())
-- refused: 0A000

-- case: intervals
SELECT id, justify_days(v), justify_hours(v), justify_interval(v), v / 7, v / nullif(f, 0), isfinite(v), date_trunc('minute', v),
  date_trunc('day', v), date_trunc('quarter', v), date_trunc('year', v), date_trunc('decade', v), date_trunc('century', v),
  extract(week FROM v), extract(decade FROM v), extract(century FROM v), date_part('millennium', v)
FROM (SELECT id, f, i2 * interval '171 months -45 days 30:20:10.123456' AS v FROM edges) e

-- case: interval_by_zero
SELECT interval '1 day' / 0
-- refused: 22012

-- case: eras
SELECT id, extract(century FROM d), date_part('millennium', ts), extract(century FROM tz), date_trunc('century', ts), date_trunc('millennium', tz),
  date_trunc('century', far::timestamp), isfinite(far), isfinite(tz)
FROM edges
-- timezone: America/New_York

-- case: zone_fields
SELECT id, extract(timezone FROM tz), extract(timezone_hour FROM tz), date_part('timezone_minute', tz)
FROM edges
-- timezone: America/St_Johns

-- case: at_an_interval
SELECT id, tz AT TIME ZONE interval '-03:30', timezone(interval '2 hours', ts)
FROM edges
-- timezone: America/New_York

-- case: at_an_interval_of_days
SELECT timezone(interval '1 day', now())
-- refused: 22023

-- case: overlaps
WITH t(x) AS (VALUES (date '2024-01-01'), ('2024-01-02'), ('2024-01-03'), (NULL))
SELECT a.x, b.x, string_agg(coalesce(((a.x, b.x) OVERLAPS (c.x, d.x))::int::text, '?'), '' ORDER BY c.x, d.x) FROM t a, t b, t c, t d GROUP BY 1, 2

-- case: overlaps_by_length
SELECT id, (ts, interval '1 year') OVERLAPS (timestamp '2024-06-01', interval '-6 months'), (d, far) OVERLAPS (tz, interval '1 day')
FROM edges

-- case: roots_and_logarithms
SELECT id, cbrt(f), cbrt(odd), log(2, abs(n) + 1), log(10, 1000), div(n, 0.7), div(i8, -7), degrees(f), radians(i2)
FROM edges

-- case: trigonometry
SELECT id, sin(f), cos(i2), tan(n), cot(f), cot(odd * 0), atan(odd), atan2(f, i2), asin(i2 / 40.0), acos(i2 / 40.0), sinh(i2), cosh(odd), tanh(odd)
FROM edges WHERE id <> 4

-- case: asin_out_of_range
SELECT asin(2)
-- refused: 22003

-- case: sin_of_infinity
SELECT sin('Infinity'::float8)
-- refused: 22003

-- case: log_in_base_one
SELECT log(1, 2)
-- refused: 22012

-- case: div_by_zero
SELECT div(1, 0)
-- refused: 22012

-- case: width_bucket
SELECT id, width_bucket(n, -2.5, 2.5, 10), width_bucket(f, 2.5, -2.5, 5), width_bucket(i2, 0, 40, 3), width_bucket(n, 3, 0, 6)
FROM edges

-- case: width_bucket_of_no_width
SELECT width_bucket(1.0, 2, 2, 3)
-- refused: 2201G

-- case: bits
SELECT id, i2 & 5::int2, i4 | i2, i8 # i4, i4 & -2, i2 << 14, i4 << i2, i8 << 33, i4 >> i2, i8 >> 1, i2 >> 1
FROM edges

-- case: grafana_buckets
SELECT id, floor(extract(epoch from tz)/300)*300, floor(extract(epoch from ts)/0.5)*0.5, to_timestamp(floor(extract(epoch from tz)/86400)*86400)
FROM edges

-- case: superset_grains
SELECT id, DATE_TRUNC('minute', tz) + INTERVAL '5 seconds' * FLOOR(EXTRACT(SECOND FROM tz) / 5),
  DATE_TRUNC('hour', ts) + INTERVAL '15 minutes' * FLOOR(EXTRACT(MINUTE FROM ts) / 15), timestamp 'epoch' + i4 * interval '1 second'
FROM edges

-- case: metabase_dates
SELECT id, CAST((DATE_TRUNC('week', (tz + INTERVAL '1 day')) + INTERVAL '-1 day') AS date), CAST(extract(dow from d) AS integer) + 1,
  CAST(extract(month from AGE(DATE_TRUNC('day', tz), DATE_TRUNC('day', d))) + extract(year from AGE(DATE_TRUNC('day', tz), DATE_TRUNC('day', d))) * 12 AS integer),
  CAST(TRUNC(extract(epoch from tz) - extract(epoch from ts)) AS bigint) / 3600, d + (i2 * interval '1 day'), TIMEZONE('Asia/Tokyo', TIMEZONE('UTC', ts))
FROM edges

-- case: weeks_from_sunday
SELECT id, CAST(FLOOR((7 + EXTRACT(DOY FROM d) - 1 + EXTRACT(DOW FROM DATE_TRUNC('YEAR', d))) / 7) AS INTEGER),
  CAST(DATE_TRUNC('DAY', CAST(tz AS DATE)) AS DATE) + (-EXTRACT(DOW FROM tz) * INTERVAL '1 DAY'), CAST(TRUNC(EXTRACT(QUARTER FROM tz)) AS INTEGER),
  TO_CHAR(CAST(d AS TIMESTAMP), 'FMDay'), (i2 || ' days')::interval
FROM edges

-- case: grafana_buckets_in_a_zone
SELECT id, floor(extract(epoch from tz)/300)*300, floor(extract(epoch from ts)/0.5)*0.5, to_timestamp(floor(extract(epoch from tz)/86400)*86400)
FROM edges
-- timezone: America/New_York

-- case: superset_grains_in_a_zone
SELECT id, DATE_TRUNC('minute', tz) + INTERVAL '5 seconds' * FLOOR(EXTRACT(SECOND FROM tz) / 5),
  DATE_TRUNC('hour', ts) + INTERVAL '15 minutes' * FLOOR(EXTRACT(MINUTE FROM ts) / 15), timestamp 'epoch' + i4 * interval '1 second'
FROM edges
-- timezone: America/New_York

-- case: metabase_dates_in_a_zone
SELECT id, CAST((DATE_TRUNC('week', (tz + INTERVAL '1 day')) + INTERVAL '-1 day') AS date), CAST(extract(dow from d) AS integer) + 1,
  CAST(extract(month from AGE(DATE_TRUNC('day', tz), DATE_TRUNC('day', d))) + extract(year from AGE(DATE_TRUNC('day', tz), DATE_TRUNC('day', d))) * 12 AS integer),
  CAST(TRUNC(extract(epoch from tz) - extract(epoch from ts)) AS bigint) / 3600, d + (i2 * interval '1 day'), TIMEZONE('Asia/Tokyo', TIMEZONE('UTC', ts))
FROM edges
-- timezone: America/New_York

-- case: weeks_from_sunday_in_a_zone
SELECT id, CAST(FLOOR((7 + EXTRACT(DOY FROM d) - 1 + EXTRACT(DOW FROM DATE_TRUNC('YEAR', d))) / 7) AS INTEGER),
  CAST(DATE_TRUNC('DAY', CAST(tz AS DATE)) AS DATE) + (-EXTRACT(DOW FROM tz) * INTERVAL '1 DAY'), CAST(TRUNC(EXTRACT(QUARTER FROM tz)) AS INTEGER),
  TO_CHAR(CAST(d AS TIMESTAMP), 'FMDay'), (i2 || ' days')::interval
FROM edges
-- timezone: America/New_York
