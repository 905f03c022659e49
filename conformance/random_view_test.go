package conformance

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

func terms(k kind, names string) []term {
	return tree.Map(list(names), func(name string) term { return term{name, k} })
}

// sourceRows is a FROM clause whose rows are still those of a view.
type sourceRows struct {
	from       string
	dimensions []term
	metrics    []term   // with the kinds of their values
	guarded    []string // conditions on dimensions that take only some
	always     []term   // aggregates that keep every fact in the statement, as it is in the reference
}

var salesRows = sourceRows{
	from: "sales",
	dimensions: slices.Concat(
		terms(integer, "pack | buyer | size | shop_age | (tier + 0)"), terms(numeric, "price"), terms(float, "score"),
		terms(text, "channel | label | shop | area | category | (state || '') | sku::text"), terms(boolean, "gift | organic"),
		terms(date, "sold_on | opened | utc_day"), terms(wall, "booked_at"), terms(instant, "sold_at | sold_at")),
	metrics: slices.Concat(
		terms(numeric, "revenue | revenue | north_revenue | units | sale_count | priced | unplaced"), terms(float, "weight"),
		terms(level, "buyers | channels | largest"), terms(ratio, "avg_amount | unit_price")),
	guarded: list("state = 'paid' | state not in ('void', 'open') | state like 'p%' | tier in (1, 3) | tier > 1 | clerk is not null | state is null"),
}

var ledgerRows = sourceRows{
	from:       "ledger",
	dimensions: slices.Concat(terms(date, "day"), terms(text, "country | shop | area")),
	metrics:    slices.Concat(terms(numeric, "revenue | refunded | refund_count | net"), terms(level, "buyers"), terms(ratio, "refund_rate")),
	always:     terms(numeric, "sum(net)"),
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// named gives each term a new name, and returns the select list with the columns that it makes.
func (g *generator) named(list []term) (string, []term) {
	var entries []string
	columns := tree.Map(list, func(t term) term {
		name := g.name("c")
		entries = append(entries, t.sql+" as "+name)
		return term{name, t.kind}
	})
	return strings.Join(entries, ", "), columns
}

// derived makes a FROM item of a query, as a subquery or through a CTE.
func (g *generator) derived(sql string) string {
	if name := g.name("w"); g.chance(25) {
		sql = fmt.Sprintf("with %s as (%s) select * from %[1]s", name, sql)
	}
	return "(" + sql + ") " + g.name("t")
}

func (g *generator) rows(depth int) sourceRows {
	r := salesRows
	if g.chance(15) {
		r = ledgerRows
	}
	for range g.IntN(3) {
		if r.always == nil && g.chance(50) {
			r = g.wrapped(r, depth)
		} else if depth > 0 {
			r = g.joined(r, depth-1)
		}
	}
	return r
}

// wrapped passes the rows through a subquery that renames, computes and filters.
func (g *generator) wrapped(r sourceRows, depth int) sourceRows {
	dimensions, renamed := g.named(append(g.some(r.dimensions, 3, 8), g.term(r.dimensions)))
	metrics, carried := g.named(g.some(r.metrics, 1, 4))
	sql := fmt.Sprintf("select %s, %s from %s%s", dimensions, metrics, r.from, g.where(r.dimensions, r.guarded, depth))
	return sourceRows{from: g.derived(sql), dimensions: renamed, metrics: carried}
}

var joins = list("join | left join | left join | right join | full join")

// joined adds a table that has one row for each key, so that no source row repeats.
func (g *generator) joined(r sourceRows, depth int) sourceRows {
	key := pick(g, r.dimensions)
	other := g.keyedBy(key.kind, depth)
	r.from += " " + g.join(key, other, slices.Concat(r.dimensions, other.columns))
	r.dimensions = slices.Concat(r.dimensions, other.columns[:1])
	return r
}

func (g *generator) join(key term, other table, columns []term) string {
	how, on := pick(g, joins), key.sql+" = "+other.columns[0].sql
	// PostgreSQL has a full join only for an equality of two columns.
	if how == "full join" && !key.reads(columns) {
		how = "join"
	}
	if how != "full join" && g.chance(30) {
		on = key.sql + " is not distinct from " + other.columns[0].sql
	}
	if g.chance(25) {
		on += " and " + g.condition(columns)
	}
	return how + " " + g.derived(other.sql) + " on " + on
}

// keyedBy is a table whose first column has the kind, and is unique.
func (g *generator) keyedBy(k kind, depth int) table {
	if g.chance(25) {
		name := g.name("c")
		return table{g.fillAs(k, "select distinct * from (values ({value}), ({value}), ({value})) v("+name+")"), []term{{name, k}}}
	}
	r := g.rows(depth)
	return g.group(r, []term{{g.expr(k, r.dimensions, g.IntN(2)), k}}, "1", depth)
}

func (g *generator) fillAs(k kind, template string) string {
	return g.fill(template, []term{{"", k}}, 0)
}

func (g *generator) some(options []term, least, most int) []term {
	chosen := make([]term, least+g.IntN(most-least+1))
	for i := range chosen {
		chosen[i] = pick(g, options)
	}
	return chosen
}

func (g *generator) where(columns []term, guarded []string, depth int) string {
	var conds []string
	for range pick(g, []int{0, 0, 0, 1, 1, 1, 2}) {
		switch {
		case len(guarded) > 0 && g.chance(15):
			conds = append(conds, pick(g, guarded))
		case depth > 0 && g.chance(20):
			conds = append(conds, g.subquery(columns, depth-1))
		default:
			conds = append(conds, g.condition(columns))
		}
	}
	if len(conds) == 0 {
		return ""
	}
	return " where " + strings.Join(conds, " and ")
}

// subquery is a condition that reads another table.
func (g *generator) subquery(columns []term, depth int) string {
	k := g.kindAmong(columns)
	if g.chance(30) {
		return g.expr(boolean, []term{g.correlated(columns, depth)}, 1)
	}
	value, other := g.expr(k, columns, 0), g.keyedBy(k, depth)
	forms := list("%[1]s {not}in (select %[2]s from %[3]s where %[2]s is not null) | %[1]s {not}in (select %[2]s from %[3]s) | " +
		"{not}exists (select 1 from %[3]s where %[2]s {op} %[1]s) | %[1]s >= any (select %[2]s from %[3]s) | %[1]s < all (select %[2]s from %[3]s) | " +
		"%[1]s {op} (select %[2]s from %[3]s order by 1 limit 1) | (select count(*) from %[3]s where %[2]s < %[1]s) > 1")
	return fmt.Sprintf(g.fillAs(k, pick(g, forms)), value, other.columns[0].sql, g.derived(other.sql))
}

// correlated is a total of the source rows that match a row of the query around it.
func (g *generator) correlated(outer []term, depth int) term {
	r := g.wrapped(salesRows, depth)
	key, value := pick(g, r.dimensions), g.aggregate(r)
	for !value.reads(r.metrics) { // an aggregate of no column of its own would belong to the outer query
		value = g.aggregate(r)
	}
	match := key.sql + " " + pick(g, words["op"]) + " " + g.expr(key.kind, outer, g.IntN(2))
	return term{fmt.Sprintf("(select %s from %s where %s)", value.sql, r.from, match), value.kind}
}

// grouped is the first SELECT that groups a view's rows.
func (g *generator) grouped(depth int) table {
	r := g.rows(depth)
	keys, by := g.keys(r.dimensions)
	return g.group(r, keys, by, depth)
}

var groupingSets = list("rollup (%s) | cube (%s) | grouping sets ((%s), (1), ()) | 1, rollup (%s) | distinct rollup (%s), rollup (1)")

// keys returns up to three, and the GROUP BY that names them, mostly by their positions.
func (g *generator) keys(columns []term) (keys []term, by string) {
	for range g.IntN(4) {
		keys = append(keys, g.term(columns))
	}
	by = strings.Join([]string{"1", "2", "3"}[:len(keys)], ", ")
	if !independent(keys, columns) || len(keys) == 0 {
		return keys, by
	}
	if g.chance(30) {
		by = strings.Join(tree.Map(keys, func(key term) string { return key.sql }), ", ")
	}
	if g.chance(45) {
		by = fmt.Sprintf(pick(g, groupingSets), by)
	}
	return keys, by
}

// independent reports whether the keys differ, and none is a constant. In grouping sets, PostgreSQL tells equal
// keys apart by their places in the select list, and since version 18 blanks every literal that equals a key.
func independent(keys, columns []term) bool {
	for i, key := range keys {
		if !key.reads(columns) || slices.ContainsFunc(keys[:i], func(other term) bool { return other.kind == key.kind }) {
			return false
		}
	}
	return true
}

var word = regexp.MustCompile(`\w+`)

func (t term) reads(columns []term) bool {
	own := word.FindAllString(t.sql, -1)
	return slices.ContainsFunc(columns, func(c term) bool { return slices.Contains(own, word.FindString(c.sql)) })
}

func (g *generator) group(r sourceRows, keys []term, by string, depth int) table {
	aggregates := slices.Clone(r.always)
	for range 1 + g.IntN(3) {
		aggregates = append(aggregates, g.aggregate(r))
	}
	if g.chance(20) {
		aggregates = append(aggregates, g.derive(slices.Concat(keys, aggregates)))
	}
	if strings.Contains(by, "(") && g.chance(50) {
		aggregates = append(aggregates, term{"grouping(" + keys[len(keys)-1].sql + ", " + keys[0].sql + ")", integer})
	}
	entries, columns := g.named(slices.Concat(keys, aggregates))
	sql := "select " + entries + " from " + r.from + g.where(r.dimensions, r.guarded, depth)
	if by != "" {
		sql += " group by " + by
	}
	if g.chance(20) {
		sql += " having " + g.condition(slices.Concat(keys, aggregates))
	}
	return g.limited(table{sql, columns})
}

// derive computes something from values that are grouped already.
func (g *generator) derive(columns []term) term {
	k := pick(g, []kind{g.kindAmong(columns), pick(g, columns).kind, boolean, decimal, ratio})
	return term{g.expr(k, columns, 1+g.IntN(2)), k}
}

func (g *generator) aggregate(r sourceRows) term {
	if r.always == nil && g.chance(30) {
		return g.filtered(g.plainAggregate(r.dimensions), r.dimensions)
	}
	metric := pick(g, r.metrics)
	call := pick(g, list("sum | sum | measure"))
	if g.chance(15) {
		return term{fmt.Sprintf("%s(case when %s then %s end)", call, g.condition(r.dimensions), metric.sql), metric.kind}
	}
	// MEASURE of a count is a bigint, and adding 0.0 makes it the numeric that SUM is.
	value := g.filtered(term{call + "(" + metric.sql + ")", metric.kind}, r.dimensions)
	if call == "measure" && metric.kind == numeric {
		value.sql = "(" + value.sql + " + 0.0)"
	}
	return value
}

func (g *generator) filtered(aggregate term, columns []term) term {
	if g.chance(20) {
		aggregate.sql += " filter (where " + g.condition(columns) + ")"
	}
	return aggregate
}

var plainAggregates = slices.Concat(
	terms(integer, "count(*) | count(*) | count({same}) | count(distinct {same}) | sum(1) | sum(({int} % 1000)::int) | min({int}) | max({int})"),
	terms(numeric, "sum({num}) | sum({int}::bigint) | sum(distinct {num}) | max({num})"), terms(float, "sum({float}::float8) | min({float})"),
	terms(decimal, "avg({int}) | avg({num})"), terms(ratio, "avg({float})"), terms(level, "max({level})"),
	terms(text, "min({text}) | max({text})"), terms(boolean, "bool_and({bool}) | bool_or({bool})"),
	terms(date, "min({date})"), terms(wall, "max({ts})"), terms(instant, "max({tz})"),
	terms(integer, "percentile_disc(0.5) within group (order by {int})"),
	terms(float, "percentile_cont(0.25) within group (order by {float})"))

func (g *generator) plainAggregate(columns []term) term {
	aggregate := pick(g, plainAggregates)
	return term{g.fill(aggregate.sql, columns, g.IntN(2)), aggregate.kind}
}
