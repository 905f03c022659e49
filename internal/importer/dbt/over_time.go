package dbt

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/sqlexpr"
)

// Each kind of metric over time is carried only at the grains where MetricFlow's answer and ours are the same.

// snapshot is empty for a measure that adds up over time.
func (n *nonAdditive) snapshot(f *fact, s setting) (string, error) {
	if n == nil {
		return "", nil
	}
	choice := map[name]string{"min": "first", "max": "last"}[cmp.Or(n.WindowChoice, n.WindowAgg, "min")]
	switch groupings := slices.Concat(n.WindowGroupings, n.GroupBy); {
	case choice == "":
		return "", importer.Unfitf("its non-additive dimension picks neither min nor max")
	case len(groupings) > 0:
		return "", importer.Unfitf("it picks a date for each %s, and a snapshot picks one for all rows", groupings[0])
	case n.Name != f.time.Name:
		return "", importer.Unfitf("it picks its date by %s but is grouped by %s, and a snapshot has one time", n.Name, f.time.Name)
	case len(s.filters) > 0:
		return "", importer.Unfitf("it picks its date after its filter, and a snapshot picks it before")
	case s.overTime:
		return "", importer.Unfitf("it is non-additive, and also cumulative or offset")
	}
	return choice, nil
}

func (b *builder) cumulative(m *metric, s setting) (*node, error) {
	base, err := b.accumulated(m, s)
	if err != nil {
		return nil, err
	}
	own, legacy := m.TypeParams.Cumulative, m.TypeParams.accumulation
	window, toDate := cmp.Or(textOf(own.Window), textOf(legacy.Window)), cmp.Or(own.GrainToDate, legacy.GrainToDate)
	// At a coarser grain ours is the value on the period's last day. MetricFlow's `last` is the last day's that has one.
	n, finest, takesLast := base.node(), base.fact.grain(), cmp.Or(own.PeriodAgg, legacy.PeriodAgg) == "last"
	switch {
	case window != "" && toDate != "":
		return nil, importer.Unfitf("it has both a window and a grain_to_date")
	case window != "":
		return b.rolling(m.Name, base, window)
	case toDate == "":
		n.Cumulative, n.Grains = "all", grainsFrom(finest, func(g grain) bool { return g == finest || takesLast })
	case rank(toDate) <= 0 || !(span{1, toDate}).isWhole(finest):
		return nil, importer.Unfitf("a %s to date is not made of whole %ss", toDate, finest)
	default:
		n.Cumulative = string(toDate) + " to date"
		n.Grains = grainsFrom(finest, func(g grain) bool { return g == finest || takesLast && span{1, toDate}.isWhole(g) })
	}
	return n, nil
}

// accumulated is the measure, or the simple metric, that a cumulative metric is over.
func (b *builder) accumulated(m *metric, s setting) (*simple, error) {
	if s.firstDayOf != "" {
		return nil, importer.Unfitf("it is cumulative, under an offset_to_grain")
	}
	s.overTime = true
	in := inputOf(m.TypeParams.Cumulative.Metric)
	if in == nil || inputOf(m.TypeParams.Measure) != nil {
		return b.simple(m, s)
	}
	base, err := b.metric(in.Name)
	if err != nil {
		return nil, err
	}
	if base.Type != "simple" || in.isOffset() {
		return nil, importer.Unfitf("its input %s is not a simple metric without an offset", in.Name)
	}
	if err := base.understood(); err != nil {
		return nil, err
	}
	return b.simple(base, s.with(in.Filter).with(base.Filter))
}

func (b *builder) rolling(called name, base *simple, text string) (*node, error) {
	window, err := parseSpan(text)
	finest := base.fact.grain()
	switch {
	case err != nil:
		return nil, err
	case !window.isWhole(finest):
		return nil, importer.Unfitf("a window of %s is not made of whole %ss", window, finest)
	case finest == day && window.inMonths():
		return b.rollingMonths(string(called), base, window)
	}
	n := base.node()
	n.Cumulative, n.Grains = window.String(), []string{string(finest)}
	return n, nil
}

// rollingMonths starts after the same day of the earlier month, as MetricFlow does. Our own window is another
// on the last days of a month, so this one is the total so far, less the total by that day.
func (b *builder) rollingMonths(called string, base *simple, window span) (*node, error) {
	if base.summed == nil {
		return nil, importer.Unfitf("a window of %s starts on another day than ours near a month's end, and only a sum can make up for that", window)
	}
	n := &node{fraction: base.value.Fraction}
	difference := func(part, format string) string {
		total := b.hidden(base.nodeOf(base.call(format, *base.summed)), called+"_"+part+"_so_far")
		total.Cumulative, total.Grains = "all", []string{string(day)}
		before := b.hidden(&node{Metric: importer.Metric{Expr: total.reference().SQL, Offset: window.String()}, inputs: []*node{total}}, called+"_"+part+"_before")
		n.inputs = append(n.inputs, before)
		return fmt.Sprintf("%s - coalesce(%s, 0)", total.reference().SQL, before.reference().SQL)
	}
	n.Expr = base.filled(fmt.Sprintf("case when %s > 0 then %s end", difference("count", "count(%s)"), difference("sum", "sum(%s)")))
	return n, nil
}

// keepFirstDay is offset_to_grain: of the period's rows to date, only those of its first day count.
func (s *simple) keepFirstDay(of grain) error {
	if of == "" {
		return nil
	}
	if s.fact.grain() != day || rank(of) <= 0 {
		return importer.Unfitf("only daily rows can be offset to the start of a week, month, quarter or year")
	}
	_, time, err := s.fact.dimension(metricTime)
	if err != nil {
		return err
	}
	start, err := startOfPeriod(time, of)
	s.filters, s.toDate = append(s.filters, sqlexpr.Expr{SQL: time.Operand() + " = " + start.SQL}), of
	return err
}

func (b *builder) offset(of name, window string, s setting) (*node, error) {
	by, err := parseSpan(window)
	if err != nil {
		return nil, err
	}
	s.overTime = true
	earlier, err := b.node(of, s)
	if err != nil {
		return nil, err
	}
	grains, err := offsetGrains(earlier, by)
	if err != nil {
		return nil, err
	}
	n := &node{Metric: importer.Metric{Expr: earlier.reference().SQL, Offset: by.String(), Grains: grains}, inputs: []*node{earlier}, fraction: earlier.fraction}
	return b.hidden(n, fmt.Sprintf("%s_%d_%s_ago", of, by.count, by.unit)), nil
}

// offsetGrains has the grains at which MetricFlow moves whole periods. At a grain above the offset's, it moves
// a simple metric's rows one by one: the same for days, but months of unequal length lose or repeat some.
func offsetGrains(earlier *node, by span) ([]string, error) {
	finest := day
	for _, n := range earlier.all(nil) {
		if n.fact != nil && rank(n.fact.grain()) > rank(finest) {
			finest = n.fact.grain()
		}
		if inner, err := parseSpan(n.Offset); err == nil && (inner.inMonths() || by.inMonths()) {
			return nil, importer.Unfitf("it offsets what is offset already, and months do not add up day by day")
		}
	}
	if !by.isWhole(finest) {
		return nil, importer.Unfitf("an offset of %s is not made of whole %ss", by, finest)
	}
	accumulates := earlier.has(func(n *node) bool { return n.Cumulative != "" })
	return grainsFrom(finest, func(g grain) bool {
		switch {
		case accumulates:
			return g == finest
		case earlier.fact != nil && rank(g) > rank(by.unit):
			return !by.inMonths() || finest != day
		}
		return by.isWhole(g)
	}), nil
}
