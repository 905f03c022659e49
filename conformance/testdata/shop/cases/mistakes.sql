-- What PostgreSQL rejects keeps its SQLSTATE, wherever it is computed.
-- case: integer-overflow
select i4 + 1 from edges
-- refused: 22003
-- case: smallint-overflow
select i2 * 1000::smallint from edges
-- refused: 22003
-- case: bigint-overflow
select i8 * 2 from edges
-- refused: 22003
-- case: negated-least-integer
select -i4 from edges
-- refused: 22003
-- case: size-of-least-integer
select abs(i8) from edges
-- refused: 22003
-- case: least-integer-over-minus-one
select i4 / -1 from edges
-- refused: 22003
-- case: narrowing-overflow
select i8::int from edges
-- refused: 22003
-- case: numeric-overflow
select n::numeric(5, 2) from edges
-- refused: 22003
-- case: exponential-overflow
select exp(f) from edges
-- refused: 22003
-- case: real-overflow
select odd::real from edges where id = 4
-- refused: 22003
-- case: nan-to-integer
select odd::int from edges where id = 1
-- refused: 22003
-- case: integer-division-by-zero
select 1 / i2 from edges
-- refused: 22012
-- case: numeric-division-by-zero
select 1 / n from edges
-- refused: 22012
-- case: float-division-by-zero
select 1 / f from edges
-- refused: 22012
-- case: modulo-zero
select 1 % i2 from edges
-- refused: 22012
-- case: numeric-modulo-zero
select 1 % n from edges
-- refused: 22012
-- case: root-of-a-negative
select sqrt(f) from edges
-- refused: 2201F
-- case: negative-power-of-zero
select power(f, -1) from edges
-- refused: 2201F
-- case: logarithm-of-zero
select ln(abs(f)) from edges
-- refused: 2201E
-- case: negative-substring-length
select substr(s, 1, i2) from edges
-- refused: 22011
-- case: field-zero
select split_part(s, ',', i2) from edges
-- refused: 22023
-- case: pattern-ends-in-its-escape
select s like '5%\' from edges
-- refused: 22025
-- case: text-is-no-integer
select s::int from edges
-- refused: 22P02
-- case: text-is-no-date
select s::date from edges where id = 2
-- refused: 22007
-- case: no-such-day
select make_date(2023, 2, 28 + id) from edges
-- refused: 22008
-- case: difference-of-infinite-dates
select far - d from edges where id = 1
-- refused: 22008
-- case: subquery-of-many-rows
select (select id from edges group by 1)
-- refused: 21000
-- case: no-buckets
select ntile(0) over () from (values (1)) v
-- refused: 22014
-- case: no-zeroth-value
select nth_value(1, 0) over () from (values (1)) v
-- refused: 22016
-- case: computed-negative-limit
select id from edges limit 1 - 2
-- refused: 2201W
-- case: negative-offset
select id from edges offset -1
-- refused: 2201X
-- case: no-such-operator
select s + 1 from edges
-- refused: 42883
-- case: no-such-cast
select d::int from edges
-- refused: 42846
-- case: mismatched-choice
select coalesce(d, 1) from edges
-- refused: 42804
-- case: bad-literal
select id from edges where d = 'soon'
-- refused: 22007
-- case: unknown-unit
select date_trunc('eon', ts) from edges
-- refused: 22023
-- case: hour-of-a-date
select extract(hour from d) from edges
-- refused: 0A000
-- case: position-past-the-list
select id, b from edges group by 9
-- refused: 42P10
-- case: ambiguous-column
select a from (select 1 as a, 2 as a) t
-- refused: 42702
-- case: nested-aggregates
select sum(count(*)) from edges
-- refused: 42803
-- case: aggregate-in-where
select id from edges where count(*) > 1
-- refused: 42803
-- case: window-in-where
select id from edges where rank() over () > 1
-- refused: 42P20
-- case: uneven-union
select 1 union select 1, 2
-- refused: 42601
