package semantic

import (
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// A snapshot, cumulative or offset metric counts a row for other periods than its own. So its fact takes
// part once more, and those rows are joined to a calendar, which pairs each period that is shown with
// the days that count for it. They are then grouped by that period in place of their own time:
//
//	Aggregate month(time)                Aggregate month(shown, or else time)
//	└ Filter time >= …             →     └ Left join: calendar, on the timed rows' day
//	  └ View                               └ Filter timed OR time >= …
//	                                         └ View: plain rows, and timed rows

// timeUse is how one grouping of a view reads its time dimension.
type timeUse struct {
	*binder
	rows    *viewUse
	time    tree.Column
	columns tree.ColumnSet // all that the grouping can read
	defs    [][]tree.Def   // between the view and the grouping, from the bottom up
	filter  tree.Expr      // the conditions on time alone; may be nil
	keys    []tree.Expr    // the grouping keys that read it
}

// overTime rewrites a grouping for its metrics over time. It returns a guard for their grains, or nil.
func (b *binder) overTime(groups *tree.Aggregate, rows *viewUse) tree.Expr {
	hasTimed := slices.ContainsFunc(rows.facts, func(f rowSet) bool { return !f.isPlain() })
	if !hasTimed && !slices.ContainsFunc(rows.measures, func(m measureUse) bool { return m.part.grains != 0 }) {
		return nil
	}
	t := &timeUse{binder: b, rows: rows, time: rows.timeColumn(), columns: tree.Provides(groups.In)}
	t.columns.Add(rows.dimensions...)
	timed := rows.derive(&b.ids, tree.Boolean, func(f rowSet) tree.Expr { return tree.Bool(!f.isPlain()) })
	groups.In, _ = t.takeFilters(groups.In, timed)
	var periodKeys []int
	for i, key := range groups.Keys {
		if e, ok := t.ofTime(key.Expr, "a grouping key"); ok {
			t.keys, periodKeys = append(t.keys, e), append(periodKeys, i)
		}
	}
	guard := t.checkAggregates(groups.Aggs)
	if hasTimed {
		t.checkSets(groups.Sets, periodKeys)
		period := t.joinCalendar(groups, timed)
		for n, i := range periodKeys {
			groups.Keys[i].Expr = t.at(t.keys[n], period)
		}
	}
	return guard
}

func (u *viewUse) timeColumn() tree.Column {
	return u.dimensions[slices.Index(u.view.dimensions, u.view.time)]
}

func (t *timeUse) refusal(format string, args ...any) *refusal.Error {
	return refusal.New(refusal.GrainNotSupported, format, args...)
}

// at is e, which may be nil, at another time.
func (t *timeUse) at(e, time tree.Expr) tree.Expr {
	return tree.Substitute(e, []tree.Def{{Column: t.time, Expr: t.convert(time, t.time.T)}})
}

// ofTime restates an expression over the time dimension, if it reads that. It must then read nothing else.
func (t *timeUse) ofTime(e tree.Expr, what string) (tree.Expr, bool) {
	for _, defs := range slices.Backward(t.defs) {
		if t.spend(tree.Size(e)); t.err == nil {
			e = tree.Substitute(e, defs)
		}
	}
	reads := tree.Reads(e)
	if !slices.Contains(reads, t.time) {
		return nil, false
	}
	if slices.ContainsFunc(reads, func(c tree.Column) bool { return c != t.time && t.columns[c.ID] }) {
		t.fail(t.rows.at, t.refusal("%s mixes %q with other columns, which leaves a metric over time without a period", what, t.rows.view.time.name))
	}
	return e, true
}

// takeFilters collects the conditions on time between the view and r, and lets the timed rows past them.
func (t *timeUse) takeFilters(r tree.Rel, timed tree.Expr) (_ tree.Rel, holdsView bool) {
	switch r.(type) {
	case *tree.Filter, *tree.Extend, *tree.Join:
	default:
		return r, r == tree.Rel(t.rows.node)
	}
	r = tree.Mapper{Rel: func(in tree.Rel) tree.Rel {
		in, holds := t.takeFilters(in, timed)
		holdsView = holdsView || holds
		return in
	}}.Node(r)
	if !holdsView {
		return r, false
	}
	switch r := r.(type) {
	case *tree.Extend:
		t.defs = append(t.defs, r.Defs)
	case *tree.Filter:
		r.Cond = tree.All(tree.Map(tree.Conjuncts(r.Cond), func(cond tree.Expr) tree.Expr {
			e, ok := t.ofTime(cond, "a filter")
			if !ok {
				return cond
			}
			t.filter = tree.All(t.filter, e)
			return tree.Test(tree.Or, timed, cond)
		})...)
	case *tree.Join:
		if _, readsTime := t.ofTime(r.On, "a join"); readsTime || r.Lateral {
			t.fail(t.rows.at, t.refusal("a metric over time cannot be joined on its time, or laterally, before it is grouped").
				WithHint("Group it by its period in a subquery, and join that."))
		}
	default:
	}
	return r, true
}

// checkAggregates looks at each metric's own FILTER and CASE, and returns the guard of its grains.
func (t *timeUse) checkAggregates(aggs []tree.AggDef) (guard tree.Expr) {
	for _, agg := range aggs {
		p := t.rows.partOf(agg.Agg)
		if p == nil || p.fact.isPlain() && p.grains == 0 {
			continue
		}
		filter := t.filter
		for _, cond := range tree.Conjuncts(agg.Filter) {
			e, ok := t.ofTime(cond, "a FILTER or CASE")
			if filter = tree.All(filter, e); ok && !p.fact.isPlain() {
				t.fail(t.rows.at, t.refusal("a metric over time takes its period from WHERE and GROUP BY, not from FILTER or CASE"))
			}
		}
		if p.grains != 0 {
			guard = tree.All(guard, t.grainGuard(p.grains, filter))
		}
	}
	return guard
}

func (t *timeUse) checkSets(sets [][]int, periodKeys []int) {
	for _, set := range sets {
		if slices.ContainsFunc(periodKeys, func(key int) bool { return !slices.Contains(set, key) }) {
			t.fail(t.rows.at, t.refusal("the grouping sets give a metric over time more than one kind of period").
				WithHint("Keep the period outside ROLLUP, or ask for each kind of period in its own SELECT, with UNION ALL."))
		}
	}
}

// joinCalendar repeats each timed row for the periods that it counts for. It returns a day of each row's period.
func (t *timeUse) joinCalendar(groups *tree.Aggregate, timed tree.Expr) tree.Expr {
	ordinal := func(f rowSet) tree.Expr { return tree.Int(kInt, int64(slices.Index(t.rows.facts, f))) }
	fact := t.rows.derive(&t.ids, integer, ordinal)
	day := t.rows.derive(&t.ids, date, func(rowSet) tree.Expr { return t.convert(t.time, date) })

	var all tree.Query
	var bounds []tree.Expr
	for _, f := range t.rows.facts {
		if f.isPlain() {
			continue
		}
		other := t.rows.derive(&t.ids, tree.Boolean, func(of rowSet) tree.Expr { return tree.Bool(of != f) })
		for _, bound := range tree.Conjuncts(t.needed(f)) {
			bounds = append(bounds, tree.Test(tree.Or, other, bound))
		}
		pairs := t.calendar(f)
		own := relation{rel: pairs.rel, columns: []column{{expr: ordinal(f)}, {expr: pairs.shown}, {expr: pairs.day}, {expr: pairs.cut}}}
		if next := t.finish(&own); all.Rel == nil {
			all = next
		} else {
			columns := tree.Map(all.Output, func(c tree.Column) tree.Column { return t.ids.New(c.T) })
			all = tree.Query{Rel: &tree.SetOp{Kind: tree.UnionAll, Left: all, Right: next, Columns: columns}, Output: columns}
		}
	}
	if t.err != nil {
		return day
	}
	shown, cut := all.Output[1], all.Output[3]
	counts := tree.NotNull(shown)
	if t.cutsDays() {
		if tree.HasSubquery(t.filter) {
			t.unsupported(t.rows.at, "a subquery in the time filter of a metric over timestamps")
		}
		passes := t.rows.derive(&t.ids, tree.Boolean, func(rowSet) tree.Expr { return t.filter })
		counts = tree.Test(tree.Or, negated(true, cut), tree.All(counts, passes))
	}
	on := tree.All(tree.Test(tree.Eq, fact, all.Output[0]), tree.Test(tree.Eq, day, all.Output[2]))
	joined := &tree.Join{Kind: tree.LeftJoin, Left: t.bounded(groups.In, bounds), Right: all.Rel, On: on, Certified: true}
	groups.In = tree.Where(joined, tree.Test(tree.Or, negated(true, tree.Test(tree.IsTrue, timed)), counts))
	return tree.Apply(tree.Coalesce, date, shown, day)
}

// bounded filters the view below r, under any join that could pad its rows.
func (t *timeUse) bounded(r tree.Rel, bounds []tree.Expr) tree.Rel {
	if r == tree.Rel(t.rows.node) {
		return tree.Where(r, bounds...)
	}
	return tree.Mapper{Rel: func(in tree.Rel) tree.Rel { return t.bounded(in, bounds) }}.Node(r)
}

// cutsDays reports whether the filter can keep only a part of a day.
func (t *timeUse) cutsDays() bool { return t.filter != nil && t.time.T != date }
