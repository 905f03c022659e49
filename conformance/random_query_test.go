package conformance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// table is a query whose rows are grouped already.
type table struct {
	sql     string
	columns []term
}

// generate writes the statement of a seed, over the Shop dataset. It means the same to the reference.
func generate(seed uint64) Case {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	depth := pick(g, []int{0, 0, 1, 1, 1, 2})
	q := g.table(depth)
	c := Case{Name: fmt.Sprint("seed ", seed), SQL: q.sql, TimeZone: pick(g, words["zone"])}
	switch g.IntN(10) {
	case 0, 1, 2:
		c.SQL, c.Ordered = "select * from "+g.derived(q.sql)+" order by "+g.order(q.columns), true
	case 3, 4: // without aliases, so that PostgreSQL's rules name the columns
		c.SQL = fmt.Sprintf("select *, %s, %s from %s", g.derive(q.columns).sql, g.term(q.columns).sql, g.derived(q.sql))
	case 5:
		c.SQL, c.Means = g.ungrouped(depth)
	}
	return c
}

// ungrouped is a statement that leaves its grouping unsaid, and the same with it said.
func (g *generator) ungrouped(depth int) (sql, means string) {
	r := g.wrapped(salesRows, depth)
	first, second, metric := g.term(r.dimensions).sql, pick(g, r.dimensions).sql, pick(g, r.metrics).sql
	from := r.from + g.where(r.dimensions, nil, depth)
	return fmt.Sprintf("select %s%s, %s, %s from %s", pick(g, []string{"", "distinct "}), first, second, metric, from),
		fmt.Sprintf("select %s, %s, measure(%s) from %s group by 1, 2", first, second, metric, from)
}

func (g *generator) table(depth int) table {
	if depth == 0 || g.chance(30) {
		return g.grouped(depth)
	}
	shapes := []func(table, int) table{g.project, g.regroup, g.window, g.joinTables, g.lateral, g.setOperation, g.distinct}
	return g.limited(pick(g, shapes)(g.table(depth-1), depth-1))
}

// order is total: it names every column, the inexact ones last.
func (g *generator) order(columns []term) string {
	shuffled := slices.Clone(columns)
	g.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	inexact := slices.DeleteFunc(slices.Clone(shuffled), term.exact)
	return strings.Join(tree.Map(append(exact(shuffled), inexact...), g.sortKey), ", ")
}

func (g *generator) sortKey(column term) string {
	return column.sql + pick(g, []string{"", "", " desc", " nulls first", " desc nulls last"})
}

func exact(columns []term) []term {
	return slices.DeleteFunc(slices.Clone(columns), func(c term) bool { return !c.exact() })
}

func (g *generator) limited(t table) table {
	if g.chance(20) && !strings.Contains(t.sql, "distinct on") {
		t.sql += " order by " + g.order(t.columns) + pick(g, []string{" limit 3", " limit 10", " limit 5 offset 1", " offset 2"})
	}
	return t
}

func (g *generator) selecting(list []term, rest string) table {
	entries, columns := g.named(list)
	return table{"select " + entries + " from " + rest, columns}
}

func (g *generator) project(in table, depth int) table {
	list := append(g.some(in.columns, 1, 3), g.derive(in.columns))
	if g.chance(20) {
		list = append(list, g.correlated(in.columns, depth))
	} else if g.chance(25) {
		k := g.kindAmong(in.columns)
		other := g.keyedBy(k, depth)
		value := pick(g, other.columns)
		list = append(list, term{fmt.Sprintf("(select %s from %s where %s = %s)",
			value.sql, g.derived(other.sql), other.columns[0].sql, g.expr(k, in.columns, 0)), value.kind})
	}
	return g.selecting(list, g.derived(in.sql)+g.where(in.columns, nil, depth+1))
}

func (g *generator) regroup(in table, depth int) table {
	list, by := g.keys(in.columns)
	for range 1 + g.IntN(2) {
		list = append(list, g.filtered(g.plainAggregate(in.columns), in.columns))
	}
	out := g.selecting(list, g.derived(in.sql)+g.where(in.columns, nil, depth))
	if by != "" {
		out.sql += " group by " + by
	}
	return out
}

var (
	// These give equal rows different values, so their order must be total.
	countingWindows = slices.Concat(terms(integer, "row_number() | ntile(3) | lag({int}) | lead({int}, 2, 0)"), terms(text, "first_value({text})"),
		terms(numeric, "nth_value({num}, 2) | sum({num}) | last_value({num})"), terms(decimal, "avg({num})"))
	rowFrames = []string{"", " rows 2 preceding", " rows between 1 following and 3 following", " rows between current row and unbounded following"}

	peerWindows = slices.Concat(terms(integer, "rank() | dense_rank() | count(*) | count({same})"), terms(ratio, "percent_rank() | cume_dist()"),
		terms(numeric, "sum({num}) | sum({num}) filter (where {bool})"), terms(text, "max({text})"), terms(level, "min({level})"))
	peerFrames = []string{"", "", " groups 1 preceding", " range between current row and unbounded following"}
)

func (g *generator) window(in table, _ int) table {
	call, over := pick(g, countingWindows), "order by "+g.order(in.columns)+pick(g, rowFrames)
	switch g.IntN(4) {
	case 0:
		call, over = pick(g, peerWindows), ""
	case 1:
		call, over = pick(g, peerWindows), "order by "+g.sortKey(g.term(in.columns))+pick(g, peerFrames)
	case 2:
		distance := term{sql: g.expr(pick(g, []kind{integer, numeric}), in.columns, 0)}
		call, over = pick(g, peerWindows), "order by "+g.sortKey(distance)+" range between 2 preceding and 100 following"
	}
	if g.chance(50) {
		over = "partition by " + g.term(in.columns).sql + " " + over
	}
	call.sql = g.fill(call.sql, in.columns, 0) + " over (" + over + ")"
	return g.selecting(append(slices.Clone(in.columns), call), g.derived(in.sql)+g.where(in.columns, nil, 0))
}

func (g *generator) joinTables(in table, depth int) table {
	k := g.kindAmong(in.columns)
	key, other := term{g.expr(k, in.columns, 0), k}, g.keyedBy(k, depth)
	columns := slices.Concat(in.columns, other.columns)
	return g.selecting(g.some(columns, 2, 5), g.derived(in.sql)+" "+g.join(key, other, columns)+g.where(columns, nil, 0))
}

// lateral takes, for each row, the first few of another table's that come after it.
func (g *generator) lateral(in table, depth int) table {
	k := g.kindAmong(in.columns)
	other := g.keyedBy(k, depth)
	first := fmt.Sprintf("select * from %s where %s >= %s order by 1 limit 2", g.derived(other.sql), other.columns[0].sql, g.expr(k, in.columns, 0))
	return g.selecting(g.some(slices.Concat(in.columns, other.columns), 2, 5),
		g.derived(in.sql)+pick(g, list(" join |  left join"))+" lateral "+g.derived(first)+" on true")
}

func (g *generator) setOperation(in table, depth int) table {
	left := g.selecting(append(exact(g.some(in.columns, 0, 2)), g.term(in.columns)), g.derived(in.sql))
	other := in
	if g.chance(50) {
		other = g.table(depth)
	}
	alike := tree.Map(left.columns, func(c term) term { return term{g.expr(c.kind, other.columns, g.IntN(2)), c.kind} })
	right := g.selecting(alike, g.derived(other.sql)+g.where(other.columns, nil, 0))
	operator := pick(g, list("union | union all | intersect | intersect all | except | except all"))
	return table{left.sql + " " + operator + " " + right.sql, left.columns}
}

func (g *generator) distinct(in table, _ int) table {
	key := g.term(in.columns)
	out := g.selecting(append([]term{key}, exact(g.some(in.columns, 0, 2))...), g.derived(in.sql))
	entries := strings.TrimPrefix(out.sql, "select ")
	if first := out.columns[0].sql; g.chance(50) {
		return table{fmt.Sprintf("select distinct on (%s) %s order by %[1]s, %[3]s", first, entries, g.order(out.columns)), out.columns}
	}
	return table{"select distinct " + entries, out.columns}
}
