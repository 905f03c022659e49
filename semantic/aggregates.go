package semantic

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// aggregateCall is an aggregate with its arguments bound.
type aggregateCall struct {
	spelling
	args   []tree.Expr
	order  []tree.SortKey
	within bool // the order is WITHIN GROUP, and its keys are among args
	star   bool
	filter tree.Expr
	at     int32
}

// collector gives one of the closed set of aggregates a column, of a grouping or of a window.
type collector func(tree.Agg) tree.Column

func (collect collector) of(f tree.AggFunc, arg tree.Expr) tree.Column {
	return collect(tree.Agg{Func: f, Arg: arg})
}

// aggregates builds each allowed aggregate from the closed set, or returns nil for a type it does not take.
var aggregates = map[string]func(b *binder, arg tree.Expr, collect collector) tree.Expr{
	"count":       func(_ *binder, arg tree.Expr, collect collector) tree.Expr { return collect.of(tree.Count, arg) },
	"sum":         sum,
	"avg":         average,
	"min":         extreme(tree.Min, isOrdered),
	"max":         extreme(tree.Max, isOrdered),
	"bool_and":    extreme(tree.Min, isBool),
	"every":       extreme(tree.Min, isBool),
	"bool_or":     extreme(tree.Max, isBool),
	"var_pop":     spread(false, false),
	"var_samp":    spread(true, false),
	"variance":    spread(true, false),
	"stddev_pop":  spread(false, true),
	"stddev_samp": spread(true, true),
	"stddev":      spread(true, true),
}

// otherAggregates are PostgreSQL's remaining ones. Of a metric, each is a mismatch.
var otherAggregates = strings.Fields(`measure any_value bit_and bit_or bit_xor corr covar_pop covar_samp json_agg
	json_object_agg jsonb_agg jsonb_object_agg median mode regr_avgx regr_avgy regr_count regr_intercept regr_r2
	regr_slope regr_sxx regr_sxy regr_syy xmlagg`)

func isAggregate(name string) bool {
	return aggregates[name] != nil || orderedAggregates[name] != nil || slices.Contains(otherAggregates, name)
}

func isOrdered(k sqltype.Kind) bool { return k != sqltype.Bool && k != sqltype.UUID }

func isBool(k sqltype.Kind) bool { return k == sqltype.Bool }

func extreme(f tree.AggFunc, takes func(sqltype.Kind) bool) func(*binder, tree.Expr, collector) tree.Expr {
	return func(b *binder, arg tree.Expr, collect collector) tree.Expr {
		if !takes(arg.Type().Kind) {
			return nil
		}
		if arg.Type().Kind.IsText() {
			arg = b.convert(arg, text)
		}
		return collect.of(f, arg)
	}
}

// total adds reals as doubles, so that the order of the rows hardly matters.
func total(arg tree.Expr, collect collector) tree.Column {
	if arg.Type().Kind.IsFloat() {
		arg = tree.CastTo(arg, double)
	}
	return collect.of(tree.Sum, arg)
}

func sum(b *binder, arg tree.Expr, collect collector) tree.Expr {
	if !arg.Type().Kind.IsNumber() {
		return nil
	}
	column := total(arg, collect)
	b.sums[column.ID] = true
	return tree.CastTo(column, tree.Agg{Func: tree.Sum, Arg: arg}.Type())
}

// average divides a sum by a count. A metric's is a double, as every ratio is.
func average(b *binder, arg tree.Expr, collect collector) tree.Expr {
	if !arg.Type().Kind.IsNumber() {
		return nil
	}
	as := anyNumeric
	if b.defining != nil || arg.Type().Kind.IsFloat() {
		as = double
	}
	return b.arithmetic(tree.Div, b.convert(total(arg, collect), as), b.convert(collect.of(tree.Count, arg), as))
}

// spread is a variance, or with root a standard deviation. It is computed in doubles.
func spread(sample, root bool) func(*binder, tree.Expr, collector) tree.Expr {
	return func(b *binder, arg tree.Expr, collect collector) tree.Expr {
		if !arg.Type().Kind.IsNumber() {
			return nil
		}
		result := tree.Expr(collect.of(tree.Variance, b.convert(arg, double)))
		if n, one := collect.of(tree.Count, arg), tree.Int(sqltype.Int8, 1); sample {
			less := tree.When(tree.Test(tree.Gt, n, one), b.arithmetic(tree.Sub, n, one))
			result = b.arithmetic(tree.Div, b.arithmetic(tree.Mul, result, n), less)
		}
		if root {
			result = tree.Apply(tree.Sqrt, double, result)
		}
		if arg.Type().Kind.IsFloat() {
			return result
		}
		return b.convert(result, anyNumeric)
	}
}

func (b *binder) aggregateArguments(name string, f *pg.FuncCall, p place) aggregateCall {
	call := aggregateCall{spelling: spelling{name, f.AggDistinct}, args: b.exprs(f.Args, p), star: f.AggStar, at: f.Location}
	for _, by := range f.AggOrder {
		key := b.typed(b.expr(by.GetSortBy().Node, p))
		if call.order, call.within = append(call.order, b.sortKey(by.GetSortBy(), key)), f.AggWithinGroup; call.within {
			call.args = append(call.args, key)
		}
	}
	if f.AggFilter != nil {
		call.filter = b.condition(f.AggFilter, p, "FILTER")
	}
	return call
}

func (b *binder) aggregate(name string, f *pg.FuncCall, p place) tree.Expr {
	switch {
	case p.inAggregate:
		return b.mistake(f.Location, refusal.GroupingError, "aggregate function calls cannot be nested")
	case p.selection == nil:
		return b.mistake(f.Location, refusal.GroupingError, "aggregate functions are not allowed in %s", p.clause)
	}
	sel := p.selection
	sel.aggregates = true
	call := b.aggregateArguments(name, f, place{scope: p.scope, selection: sel, clause: "an aggregate", inAggregate: true})
	b.refuseMetric(call.filter, "FILTER")
	if b.err != nil {
		return b.fail(nowhere, b.err)
	}
	if slices.ContainsFunc(call.args, b.holdsMetric) {
		return b.aggregateOfMetric(call, sel)
	}
	for _, key := range call.order {
		b.refuseMetric(key.Expr, "an aggregate's ORDER BY")
	}
	if reads := tree.Reads(call.args...); b.defining == nil && len(reads) > 0 && slices.IndexFunc(reads, func(c tree.Column) bool { return c.ID >= sel.first }) < 0 {
		return b.unsupported(f.Location, "an aggregate of an outer query's columns")
	}
	return b.applyAggregate(call, func(agg tree.Agg) tree.Column {
		agg.Distinct, agg.Filter = call.distinct, tree.All(call.filter, agg.Filter)
		return tree.Collect(&sel.aggs, &b.ids, agg)
	})
}

func (b *binder) applyAggregate(call aggregateCall, collect collector) tree.Expr {
	build := aggregates[call.name]
	switch {
	case call.name == spelledMeasure.name:
		return b.fail(call.at, refusal.New(refusal.MetricAggregateMismatch, "MEASURE takes a metric that has not been grouped yet").
			WithHint("Name one of the view's metrics, or use an ordinary aggregate."))
	case orderedAggregates[call.name] != nil:
		if result := orderedAggregates[call.name](b, call, collect); result != nil {
			return result
		}
	case build == nil:
		return b.functionNotAllowed(call.name, call.at)
	case call.star && call.name == "count":
		return collect.of(tree.Count, nil)
	case len(call.args) == 1 && !call.within:
		if result := build(b, b.typed(call.args[0]), collect); result != nil {
			return result
		}
	}
	return b.noSuchCall(functionCall(call.name, call.at), call.args)
}
