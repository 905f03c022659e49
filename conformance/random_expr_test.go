package conformance

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// kind is a type, as far as the generator must know it to write valid statements.
type kind string

const (
	integer kind = "int"
	numeric kind = "num"
	float   kind = "float" // a multiple of a power of two, so that its sums are exact
	text    kind = "text"
	boolean kind = "bool"
	date    kind = "date"
	wall    kind = "ts"
	instant kind = "tz"
	level   kind = "level"    // a metric that must not be summed
	ratio   kind = "ratio"    // a float whose last digit may differ, so it is never a key
	decimal kind = "quotient" // the same of a numeric
)

var exactKinds = []kind{integer, integer, numeric, float, text, text, text, boolean, date, wall, instant}

// term is an expression or a column.
type term struct {
	sql  string
	kind kind
}

func (t term) exact() bool { return t.kind != ratio && t.kind != decimal }

func list(options string) []string { return strings.Split(options, " | ") }

var literals = map[kind][]string{
	integer: list("0 | 1 | 2 | 3 | (-1) | 7 | 12 | 2024 | null::int"),
	numeric: list("0.0 | 0.15 | 2.5 | (-1.50) | 100.005 | 1000.0 | null::numeric"),
	float:   list("0.5::float8 | 1.25::real | (-2)::float8 | 4::float8"),
	text:    list("'ab'::text | 'Web'::text | 'a'::text | 'Berlin'::text | 'North'::text | 'food'::varchar | ''::text | 'é'::text | null::text"),
	boolean: list("true | false | null::boolean"),
	date:    list("date '2024-01-01' | date '2024-02-29' | date '2024-03-10' | date '2024-04-01' | date '2024-11-03' | date '2024-12-30'"),
	wall:    list("timestamp '2024-03-10 02:30' | timestamp '2024-11-03 01:30' | timestamp '2024-03-01 00:00' | timestamp '2024-03-31 23:59:59.9995'"),
	instant: list("timestamptz '2024-03-10 07:00+00' | timestamptz '2024-11-03 06:00+00' | timestamptz '2024-01-01' | timestamptz '2024-10-27 02:30'"),
	level:   list("3 | 10.5"),
	ratio:   list("0.5::float8"),
	decimal: list("0.5"),
}

// words fill the slots that take no expression. {same} is one kind throughout its template.
var words = map[string][]string{
	"op":       list("= | <> | < | <= | > | >= | is distinct from | is not distinct from"),
	"not":      {"", "not "},
	"calendar": list("day | week | month | quarter | year"),
	"unit":     list("second | minute | hour | day | week | month | quarter | year"),
	"field":    list("year | year | quarter | month | week | day | dow | isodow | doy | isoyear"),
	"span":     list("1 day | 1 month | -1 year | 90 minutes | 1 month 1 day | 7 days -1 hour"),
	"zone":     list("UTC | America/New_York | Europe/Berlin | Asia/Kathmandu"),
	"pattern":  list(`a% | %e% | _b% | %N | % | \_% | B_rl%`),
	"year":     list("2023 | 2024 | 2025"),
	"day":      list("2024-01-01 | 2024-03-01 | 2024-03-10 | 2024-03-31 | 2024-04-01 | 2024-10-27 | 2024-11-03 | 2024-12-30"),
}

// templates build each kind from others. None can fail on the data, so any failure is a difference.
var templates = map[kind][]string{
	integer: list("({int} + {int}) | ({int} - {int}) | ({int} % 100 * ({int} % 100)) | ({int} / nullif({int}, 0)) | ({int} % 3) | (- {int}) | " +
		"abs({int}) | length({text}) | strpos({text}, {text}) | ({date} - {date}) | {bool}::int | {num}::bigint | {float}::bigint | " +
		"extract({field} from {time})::int | extract(hour from {tz})::int"),
	numeric: list("({num} + {num}) | ({num} - {int}) | ({num} % 1000 * ({num} % 10)) | ({int} * 0.5) | round({num}, 1) | round({num}) | trunc({num}, 1) | " +
		"floor({num}) | ceil({num}) | abs({num}) | sign({num}) | round({num} / nullif({int}, 0), 3) | {num}::numeric(30, 1) | " +
		"extract({field} from {time}) | extract(second from {ts}) | extract(epoch from {tz} - {tz})"),
	float: list("({float} + {float}) | ({float} / 4) | ({float} * ({int} % 10)) | round({float}) | floor({float}) | abs({float}) | {int}::float8 | " +
		"date_part('{field}', {time})"),
	text: list("({text} || {text}) | ({text} || {int}) | lower({text}) | upper({text}) | left({text}, 1) | right({text}, -1) | substr({text}, 2, 2) | " +
		"btrim({text}) | replace({text}, 'e', {text}) | lpad({text}, 4, '*') | split_part({text}, 'e', 1) | concat({text}, {date}, {bool}) | " +
		"{text}::varchar | {text}::varchar(2) | {date}::text | {tz}::text | {int}::text | to_char({time}, 'IYYY-IW Mon HH24') | " +
		"regexp_replace({text}, '[a-e]', '-', 'g') | initcap({text})"),
	boolean: list("({same} {op} {same}) | ({same} {op} {value}) | ({same} {op} {value}) | ({time} {op} {time}) | ({int} {op} {num}) | ({float} {op} {int}) | " +
		"({same} is {not}null) | ({same} {not}in ({value}, {value}, {same})) | ({same} {not}between {value} and {same}) | ({same} = any(array[{value}, {value}])) | " +
		// The cast keeps the parser from merging a grouping key that is an AND or an OR into the one around it.
		"({bool}::boolean and {bool}) | ({bool}::boolean or {bool}) | ({bool}::boolean or {bool}) | (not {bool}) | ({bool} is {not}true) | ({bool} is {not}false) | " +
		"({text} {not}like '{pattern}') | ({text} ilike '{pattern}') | ({text} ~* '^[a-n]') | starts_with({text}, {text}) | ({level} {op} {num}) | ({ratio} > 33.3337) | " +
		"(extract(year from {time}) {op} {year}) | (date_trunc('{unit}', {time}) {op} '{day}') | ({time}::date {op} '{day}') | " +
		"({time} {op} timestamp '{day}' + interval '{span}') | (date_trunc('{calendar}', {time}) in ('{day}', '{day}'))"),
	date: list("{time}::date | ({date} + ({int} % 50)::int) | date_trunc('{calendar}', {time})::date"),
	wall: list("{time}::timestamp | date_trunc('{unit}', {ts}) | ({ts} + interval '{span}') | ({date} - interval '{span}') | ({tz} at time zone '{zone}')"),
	instant: list("{time}::timestamptz | date_trunc('{unit}', {tz}) | date_trunc('{calendar}', {date}) | ({tz} + interval '{span}') | " +
		"({tz} - interval '{span}') | ({ts} at time zone '{zone}') | date_trunc('day', {tz}, '{zone}')"),
	level:   list("({level} * 2) | round({level})"),
	ratio:   list("(100 * {ratio}) | ({float}::float8 / nullif({num}, 0)) | sqrt(abs({float}))"),
	decimal: list("({num} / nullif({num}, 0)) | ({num} / 3)"),
}

// choices work on any kind.
var choices = list("coalesce({own}, {own}) | case when {bool} then {own} else {own} end | case when {bool} then {own} end | " +
	"nullif({own}, {own}) | greatest({own}, {own}) | least({own}, {own})")

type generator struct {
	*rand.Rand
	names int
}

func pick[T any](g *generator, options []T) T { return options[g.IntN(len(options))] }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

// expr writes an expression of a kind over the columns.
func (g *generator) expr(k kind, columns []term, depth int) string {
	own := slices.DeleteFunc(slices.Clone(columns), func(c term) bool { return c.kind != k })
	switch {
	case depth > 0 && g.chance(15) && (term{kind: k}).exact():
		return g.fill(strings.ReplaceAll(pick(g, choices), "{own}", "{"+string(k)+"}"), columns, depth-1)
	case depth > 0 && (g.chance(60) || len(own) == 0 || k == boolean):
		return g.fill(pick(g, templates[k]), columns, depth-1)
	case len(own) > 0 && g.chance(90):
		return pick(g, own).sql
	}
	return pick(g, literals[k])
}

var slot = regexp.MustCompile(`\{\w+\}`)

func (g *generator) fill(template string, columns []term, depth int) string {
	same := g.kindAmong(columns)
	return slot.ReplaceAllStringFunc(template, func(match string) string {
		switch name := strings.Trim(match, "{}"); {
		case words[name] != nil:
			return pick(g, words[name])
		case name == "same":
			return g.expr(same, columns, depth)
		case name == "value":
			return pick(g, literals[same])
		case name == "time":
			return g.expr(pick(g, []kind{date, wall, instant}), columns, depth)
		default:
			return g.expr(kind(name), columns, depth)
		}
	})
}

// kindAmong prefers a kind that the columns have, so that few expressions are constants.
func (g *generator) kindAmong(columns []term) kind {
	if k := pick(g, columns).kind; slices.Contains(exactKinds, k) {
		return k
	}
	return pick(g, exactKinds)
}

func (g *generator) term(columns []term) term {
	k := g.kindAmong(columns)
	if g.chance(25) {
		k = pick(g, exactKinds)
	}
	return term{g.expr(k, columns, g.IntN(3)), k}
}

// condition is rarely false for every row, which would test little.
func (g *generator) condition(columns []term) string {
	cond := g.expr(boolean, columns, 1+g.IntN(2))
	if g.chance(30) {
		return "(" + cond + " or " + g.expr(boolean, columns, 1) + ")"
	}
	return cond
}
