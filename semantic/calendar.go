package semantic

import (
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// The calendar finds a statement's periods by applying its own filter and keys to every day around the
// fact's dates. So any spelling of a period works, and the data decides what is refused.

// margin is enough days to complete any period.
const margin = 370

func days(n int) tree.Expr { return tree.Int(kInt, int64(n)) }

func dateConstant(year int, month time.Month, day int) tree.Expr {
	return tree.Literal(pgvalue.Time(kDate, time.Date(year, month, day, 0, 0, 0, 0, time.UTC)))
}

func plusDays(day tree.Expr, n int) tree.Expr { return tree.Apply(tree.Add, date, day, days(n)) }

func daysFrom(from, to tree.Expr) tree.Expr { return tree.Apply(tree.Sub, integer, to, from) }

func moved(op tree.Op, day tree.Expr, by span) tree.Expr {
	length := tree.Literal(pgvalue.Interval(int32(by.months), int32(by.days), 0))
	return tree.CastTo(tree.Apply(op, timestamp, tree.CastTo(day, timestamp), length), date)
}

func startOf(unit tree.Unit, day tree.Expr) tree.Expr {
	return tree.CastTo(truncate(unit, tree.CastTo(day, timestamp)), date)
}

func either(cond, then, otherwise tree.Expr) tree.Expr {
	return tree.Apply(tree.Case, then.Type(), cond, then, otherwise)
}

// eachDay repeats each row of in for every day from one to the other.
func (b *binder) eachDay(in tree.Rel, from, to tree.Expr) (tree.Rel, tree.Column) {
	count := tree.CastTo(daysFrom(from, to), tree.BigInt)
	rows, n := tree.Unnest(in, &b.ids, tree.Apply(tree.Series, tree.BigInt, tree.Int(sqltype.Int8, 0), count, tree.Int(sqltype.Int8, 1)))
	day := tree.Def{Column: b.ids.New(date), Expr: tree.Apply(tree.Add, date, from, tree.CastTo(n, integer))}
	return tree.With(rows, day), day.Column
}

// endOf is a day's last moment, in the time dimension's type.
func (t *timeUse) endOf(day tree.Expr) tree.Expr {
	if t.time.T == date {
		return day
	}
	next, tick := t.convert(plusDays(day, 1), t.time.T), tree.Literal(pgvalue.Interval(0, 0, 1))
	if t.time.T == timestamptz {
		return shiftInstant(tree.Sub, next, tick, pgvalue.UTC)
	}
	return tree.Apply(tree.Sub, timestamp, next, tick)
}

func (t *timeUse) passes(time tree.Expr) tree.Expr {
	if t.filter == nil {
		return tree.Bool(true)
	}
	return tree.Test(tree.IsTrue, t.at(t.filter, time))
}

// agree reports whether the expressions of time have the same values at two times.
func (t *timeUse) agree(exprs []tree.Expr, one, other tree.Expr) tree.Expr {
	same := tree.Map(exprs, func(e tree.Expr) tree.Expr { return tree.Test(tree.Same, t.at(e, one), t.at(e, other)) })
	return tree.All(append(same, tree.Bool(true))...)
}

// rowsOf is a fact's rows that the caller can see, whatever the statement's other filters say.
func (t *timeUse) rowsOf(fact *reach) (_ tree.Rel, time tree.Column) {
	r := t.useView(t.rows.view, t.rows.at)
	r.rows.facts = []rowSet{{reach: fact}}
	return r.rel, r.rows.timeColumn()
}

// dates lists the days on which a fact has rows that pass a condition on time, which may be nil.
func (t *timeUse) dates(fact *reach, cond tree.Expr) (tree.Rel, tree.Column) {
	rows, time := t.rowsOf(fact)
	groups := &tree.Aggregate{In: tree.Where(rows, t.at(cond, time))}
	return groups, tree.Define(&groups.Keys, &t.ids, t.convert(time, date))
}

// shows reports whether the filter keeps a day, or one of its ends.
func (t *timeUse) shows(day tree.Expr) tree.Expr {
	if t.cutsDays() {
		return tree.Test(tree.Or, t.passes(day), t.passes(t.endOf(day)))
	}
	return t.passes(day)
}

// periods has a row for each period that is shown.
type periods struct {
	rel              tree.Rel
	start, end       tree.Expr // the whole period's days
	first, last      tree.Expr // those that the filter keeps
	earliest, latest tree.Expr // the fact's own dates
}

func (t *timeUse) periods(f rowSet) periods {
	rows, time := t.rowsOf(f.reach)
	bounds := &tree.Aggregate{In: rows}
	bound := func(f tree.AggFunc) tree.Expr {
		return t.convert(tree.Collect(&bounds.Aggs, &t.ids, tree.Agg{Func: f, Arg: time}), date)
	}
	earliest, latest := bound(tree.Min), bound(tree.Max)
	spine, day := t.eachDay(bounds, plusDays(earliest, -margin), plusDays(latest, margin+f.offset.longest()+f.window.longest()))
	shown := tree.Def{Column: t.ids.New(tree.Boolean), Expr: t.shows(day)}
	groups := &tree.Aggregate{In: tree.With(spine, shown)}
	for _, key := range t.keys {
		tree.Define(&groups.Keys, &t.ids, t.at(key, day))
	}
	collect := func(f tree.AggFunc, arg, filter tree.Expr) tree.Expr {
		return tree.Collect(&groups.Aggs, &t.ids, tree.Agg{Func: f, Arg: arg, Filter: filter})
	}
	p := periods{
		start: collect(tree.Min, day, nil), end: collect(tree.Max, day, nil),
		first: collect(tree.Min, day, shown.Column), last: collect(tree.Max, day, shown.Column),
		earliest: collect(tree.Min, earliest, nil), latest: collect(tree.Max, latest, nil),
	}
	unbroken := func(from, to, filter tree.Expr) tree.Expr {
		return tree.Test(tree.Gt, collect(tree.Count, nil, filter), daysFrom(from, to))
	}
	var guards []tree.Expr
	refuseUnless := func(holds tree.Expr, message string) {
		guards = append(guards, tree.Unless(negated(true, holds), t.refusal("%s", message)))
	}
	if t.time.T != date {
		refuseUnless(collect(tree.Min, t.agree(t.keys, day, t.endOf(day)), nil), "a metric over time cannot be grouped by less than a day")
	}
	if t.cutsDays() {
		kept, keptDay := t.dates(f.reach, t.filter)
		unseen := &tree.Subquery{Kind: tree.Exists, Rel: tree.Where(kept, negated(true, t.shows(keptDay)))}
		refuseUnless(negated(true, unseen), "a metric over time cannot be filtered to the middle of a day")
	}
	if len(t.keys) > 0 {
		refuseUnless(tree.All(unbroken(p.start, p.end, nil), isPeriod(p.start, p.end, f.offset)),
			"the grouping gives a metric over time no period: it is not by day, week, month, quarter or year (nor by week, under an offset of months)")
	} else {
		t.rangeOfFilter(&p, f, func() {
			refuseUnless(unbroken(p.first, p.last, shown.Column), "an offset needs a time filter without gaps")
		})
	}
	overlaps := func(from, to tree.Expr) tree.Expr {
		return tree.All(tree.Test(tree.Le, from, p.latest), tree.Test(tree.Ge, to, p.earliest))
	}
	// The guards come first, so that what the filter shows does not decide what is refused.
	sound := tree.When(overlaps(collect(tree.Min, day, nil), collect(tree.Max, day, nil)), tree.All(append(guards, tree.Bool(true))...))
	p.rel = tree.Where(groups, tree.When(sound, overlaps(p.first, p.last)))
	return p
}

// rangeOfFilter makes the filter's range the one period. Where it has no end, the fact's last date is its end.
func (t *timeUse) rangeOfFilter(p *periods, f rowSet, requireNoGaps func()) {
	if f.offset != (span{}) {
		if t.filter == nil {
			t.fail(t.rows.at, t.refusal("a metric with an offset needs a period").WithHint("Group or filter by %q.", t.rows.view.time.name))
		}
		requireNoGaps()
	}
	p.last = either(t.passes(dateConstant(9000, time.January, 1)), p.latest, p.last)
	p.start, p.end = p.first, p.last
}

func isPeriod(start, end tree.Expr, offset span) tree.Expr {
	var kinds []tree.Expr
	for _, unit := range allGrains {
		if unit != tree.Week || offset.months == 0 {
			kinds = append(kinds, tree.All(tree.Test(tree.Eq, startOf(unit, start), start),
				tree.Test(tree.Eq, moved(tree.Add, start, grainLength[unit]), plusDays(end, 1))))
		}
	}
	return anyOf(kinds)
}

// pairs has a row for each period and each day whose rows count for it.
type pairs struct {
	rel   tree.Rel
	shown tree.Expr // a day of the period
	day   tree.Expr
	cut   tree.Expr // only the day's rows that pass the time filter count
}

func (t *timeUse) calendar(f rowSet) pairs {
	p := t.periods(f)
	from, to, shifted := p.first, p.last, f.offset != span{}
	if shifted {
		// A period that ends with its month ends with the earlier month, however long that is.
		from = moved(tree.Sub, p.start, f.offset)
		ends := []tree.Expr{plusDays(moved(tree.Sub, plusDays(p.end, 1), f.offset), -1), moved(tree.Sub, p.end, f.offset)}
		to = either(tree.Test(tree.Eq, p.start, p.end), from, tree.Apply(tree.Greatest, date, ends...))
	}
	switch f.kind {
	case allTime:
		from = p.earliest
	case rolling:
		from = moved(tree.Sub, plusDays(to, 1), f.window)
	case toDate:
		from = startOf(f.since, to)
	case during, firstDate, lastDate:
	}
	rel, day := t.eachDay(p.rel, tree.Apply(tree.Greatest, date, from, p.earliest), tree.Apply(tree.Least, date, to, p.latest))
	if f.kind != firstDate && f.kind != lastDate {
		cut := tree.All(tree.Bool(!shifted), tree.Test(tree.Eq, day, p.last), negated(true, t.passes(t.endOf(day))))
		return pairs{rel, p.first, day, cut}
	}
	among := t.filter
	if shifted {
		among = t.needed(f)
	}
	dates, known := t.dates(f.reach, among)
	chosen := &tree.Aggregate{In: &tree.Join{Kind: tree.InnerJoin, Left: rel, Right: dates, On: tree.Test(tree.Eq, day, known)}}
	pick := tree.Agg{Func: tree.Max, Arg: day}
	if f.kind == firstDate {
		pick.Func = tree.Min
	}
	return pairs{chosen, tree.Define(&chosen.Keys, &t.ids, p.first), tree.Collect(&chosen.Aggs, &t.ids, pick), tree.Bool(!shifted)}
}

// needed is a condition that every row which counts for a shown period passes, so that a source can skip
// the others. It widens the filter's plain bounds by as far as the metric can look. It may be nil.
func (t *timeUse) needed(f rowSet) (cond tree.Expr) {
	back, ahead := 1+f.offset.longest()+f.window.longest()+grainLength[f.since].longest(), 1
	if f.offset != (span{}) {
		back, ahead = back+margin, margin
	}
	for _, conjunct := range tree.Conjuncts(t.filter) {
		bound, ok := tree.As(conjunct, tree.Eq, tree.Ge, tree.Gt, tree.Le, tree.Lt)
		if !ok || uncast(bound.Args[0]) != tree.Expr(t.time) || !bound.Args[1].Type().Kind.IsTime() || !tree.IsConstant(bound.Args[1]) {
			continue
		}
		day := t.convert(bound.Args[1], date)
		if bound.Op != tree.Le && bound.Op != tree.Lt && f.kind != allTime {
			from := tree.Apply(tree.Greatest, date, plusDays(day, -back), dateConstant(1, time.January, 2))
			cond = tree.All(cond, tree.Test(tree.Ge, t.time, t.convert(from, t.time.T)))
		}
		if bound.Op != tree.Ge && bound.Op != tree.Gt {
			cond = tree.All(cond, tree.Test(tree.Le, t.time, t.convert(plusDays(day, ahead+1), t.time.T)))
		}
	}
	return cond
}
