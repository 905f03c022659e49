package semantic

import (
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// metricUse is a metric on its way to the first SELECT that groups. A column that nothing defines
// stands in for it, so it passes through subqueries and renames as any column does.
type metricUse struct {
	rows   *viewUse
	metric *metric
}

// metricValue is a metric that has been evaluated. It too has a stand-in, until the sums are checked.
type metricValue struct {
	metric *metric
	expr   tree.Expr
}

// spelling is an aggregate as a caller writes it.
type spelling struct {
	name     string
	distinct bool
}

var (
	spelledMeasure = spelling{name: "measure"}
	spelledSum     = spelling{name: "sum"}
	spelledAvg     = spelling{name: "avg"}
)

func (b *binder) metricIn(e tree.Expr) (tree.Column, bool) {
	for _, read := range tree.Reads(e) {
		if _, ok := b.pending[read.ID]; ok {
			return read, true
		}
	}
	return tree.Column{}, false
}

func (b *binder) holdsMetric(e tree.Expr) bool {
	_, found := b.metricIn(e)
	return found
}

// refuseMetric fails if e, which is read once for each row, holds a metric.
func (b *binder) refuseMetric(e tree.Expr, where string) {
	standIn, found := b.metricIn(e)
	if !found {
		return
	}
	use := b.pending[standIn.ID]
	name := use.metric.name
	err := refusal.New(refusal.MetricUsedAsValue, "metric %q has no value for a single row, so it cannot be used in %s", name, where)
	if where == "WHERE" {
		err = err.WithHint("Filter the groups instead: GROUP BY … HAVING MEASURE(%s) > …", name)
	} else {
		err = err.WithHint("Evaluate it first, in a subquery: SELECT … FROM (SELECT …, MEASURE(%s) AS %[1]s FROM %s GROUP BY …) t", name, use.rows.view.name)
	}
	b.fail(b.mentions[standIn.ID].at, err)
}

// evaluate adds a metric's parts to the SELECT's aggregates, over the rows that pass filter.
func (b *binder) evaluate(use metricUse, filter tree.Expr, sel *selection) tree.Expr {
	parts := tree.Map(use.metric.parts, func(p *part) tree.Def {
		agg := p.Agg
		agg.Arg, agg.Filter = use.rows.measure(p, &b.ids), filter
		return tree.Def{Column: p.Column, Expr: tree.Collect(&sel.aggs, &b.ids, agg)}
	})
	value := metricValue{use.metric, b.atNow().Expr(tree.Substitute(use.metric.expr, parts))}
	b.spend(tree.Size(value.expr))
	for _, known := range sel.values {
		if other := b.evaluated[known.ID]; other.metric == value.metric && tree.Equal(other.expr, value.expr) {
			return known
		}
	}
	standIn := b.ids.New(value.expr.Type())
	b.evaluated[standIn.ID], sel.values = value, append(sel.values, standIn)
	return standIn
}

// inlineMetrics replaces each evaluated metric's stand-in, so that a metric is computed only where it is needed.
func (b *binder) inlineMetrics(q tree.Query) tree.Query {
	q.Rel = tree.Rewriter(func(e tree.Expr) tree.Expr {
		if column, ok := e.(tree.Column); ok {
			return b.evaluated[column.ID].expr
		}
		return nil
	}).Rel(q.Rel)
	return q
}

// metricForm is an argument of an aggregate that means a metric's certified value.
type metricForm struct {
	metricUse
	filter tree.Expr
	after  func(value tree.Expr) tree.Expr // the casts on the way, and ELSE 0
	orZero bool
}

// metricForm recognises a metric, a numeric cast of one, and a CASE that picks the rows of one.
func (b *binder) metricForm(e tree.Expr) (metricForm, bool) {
	if column, ok := e.(tree.Column); ok {
		use, ok := b.pending[column.ID]
		return metricForm{metricUse: use, after: func(value tree.Expr) tree.Expr { return value }}, ok
	}
	if cast, ok := tree.As(e, tree.Cast); ok && cast.T.Kind.IsNumber() && cast.Args[0].Type().Kind.IsNumber() {
		form, ok := b.metricForm(cast.Args[0])
		inner := form.after
		form.after = func(value tree.Expr) tree.Expr { return tree.CastTo(inner(value), cast.T) }
		return form, ok
	}
	if choice, ok := tree.As(e, tree.Case); ok {
		return b.chosenMetric(choice)
	}
	return metricForm{}, false
}

func (b *binder) chosenMetric(choice *tree.Call) (metricForm, bool) {
	var chosen, zero tree.Expr
	picks := slices.Clone(choice.Args)
	for i, arg := range choice.Args {
		constant, isConstant := uncast(arg).(*tree.Const)
		switch {
		case i%2 == 0 && i < len(picks)-1:
			if b.holdsMetric(arg) {
				return metricForm{}, false
			}
		case isConstant && constant.Value.Null:
			picks[i] = tree.Bool(false)
		case isConstant && isZero(constant.Value):
			picks[i], zero = tree.Bool(false), arg
		case chosen == nil || tree.Equal(chosen, arg):
			picks[i], chosen = tree.Bool(true), arg
		default:
			return metricForm{}, false
		}
	}
	form, ok := b.metricForm(chosen)
	rows := tree.Expr(tree.Apply(tree.Case, tree.Boolean, picks...))
	form.filter = tree.All(rows, form.filter)
	if inner := form.after; zero != nil {
		form.orZero = true
		form.after = func(value tree.Expr) tree.Expr { return tree.Apply(tree.Coalesce, choice.T, inner(value), zero) }
	}
	return form, ok
}

func isZero(v pgvalue.Value) bool {
	return v.Type.Kind.IsNumber() && !v.Null && strings.Trim(v.Text, "-0.") == ""
}

// uncast looks through conversions.
func uncast(e tree.Expr) tree.Expr {
	for {
		cast, ok := tree.As(e, tree.Cast, tree.ToInstant, tree.ToLocal)
		if !ok {
			return e
		}
		e = cast.Args[0]
	}
}

// aggregateOfMetric binds an aggregate that has a metric among its arguments.
func (b *binder) aggregateOfMetric(call aggregateCall, sel *selection) tree.Expr {
	var form metricForm
	for _, arg := range call.args {
		if b.holdsMetric(arg) {
			var ok bool
			if form, ok = b.metricForm(arg); !ok || form.orZero && call.spelling != spelledSum && call.spelling != spelledMeasure {
				b.refuseMetric(arg, "an expression inside an aggregate")
				return arg
			}
		}
	}
	m := form.metric
	value := form.after(b.evaluate(form.metricUse, tree.All(form.filter, call.filter), sel))
	matches := call.spelling == spelledMeasure || call.spelling == spelledSum || call.spelling == m.own
	if (!matches || len(call.args) != 1) && b.mismatch == nil {
		b.mismatch = b.located(call.at, refusal.New(refusal.MetricAggregateMismatch,
			"%s is not how metric %q is defined", strings.ToUpper(call.name), m.name).
			WithHint("MEASURE(%s) is the certified value. To aggregate its values, group it in a subquery first.", m.name))
	}
	switch {
	case call.name == "count":
		return tree.CastTo(keepIf(matches, value, tree.BigInt), tree.BigInt)
	case call.spelling == spelledSum && value.Type().Kind.IsNumber():
		return tree.CastTo(value, tree.Agg{Func: tree.Sum, Arg: value}.Type())
	}
	return value
}

// keepIf stands a NULL in for the value of an aggregate that will be refused.
func keepIf(keep bool, value tree.Expr, t sqltype.Type) tree.Expr {
	if keep {
		return value
	}
	return tree.Null(t)
}
