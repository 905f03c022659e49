package semantic

import (
	"slices"
	"strconv"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// orderedAggregates are those for which the order of the rows matters. Each returns nil for arguments
// that it does not take.
var orderedAggregates = map[string]func(b *binder, call aggregateCall, collect collector) tree.Expr{
	"array_agg":       arrayAgg,
	"string_agg":      stringAgg,
	"percentile_cont": percentile(tree.Percentile),
	"percentile_disc": percentile(tree.Quantile),
}

// listOf gives a distinct list the order that PostgreSQL's has.
func (b *binder) listOf(item tree.Expr, call aggregateCall) tree.Agg {
	order := call.order
	if call.distinct {
		if slices.ContainsFunc(order, func(k tree.SortKey) bool { return !tree.Equal(k.Expr, call.args[0]) }) {
			b.mistake(call.at, refusal.InvalidColumnReference, "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list")
		}
		order = append(slices.Clone(order), tree.SortKey{})[:1]
		order[0].Expr = item
	}
	return tree.Agg{Func: tree.List, Arg: item, Order: order}
}

func arrayAgg(b *binder, call aggregateCall, collect collector) tree.Expr {
	if len(call.args) != 1 || call.within {
		return nil
	}
	return collect(b.listOf(b.printed(b.typed(call.args[0])), call))
}

func stringAgg(b *binder, call aggregateCall, collect collector) tree.Expr {
	if len(call.args) != 2 || call.within || !implicit(call.args[0].Type().Kind, kText) || !implicit(call.args[1].Type().Kind, kText) {
		return nil
	}
	item, separator := b.convert(call.args[0], text), b.convert(call.args[1], text)
	if !tree.IsConstant(separator) {
		return b.unsupported(call.at, "a separator that is not a constant")
	}
	list := b.listOf(item, call)
	list.Filter = tree.NotNull(item)
	return tree.Apply(tree.ArrayToString, text, collect(list), tree.Apply(tree.Coalesce, text, separator, textConstant("")))
}

func percentile(f tree.AggFunc) func(*binder, aggregateCall, collector) tree.Expr {
	return func(b *binder, call aggregateCall, collect collector) tree.Expr {
		if len(call.args) != 2 || len(call.order) != 1 || !call.within || !implicit(call.args[0].Type().Kind, kDbl) {
			return nil
		}
		value := call.args[1]
		if f == tree.Percentile || b.defining != nil {
			if !value.Type().Kind.IsNumber() {
				return nil
			}
			value = b.convert(value, double)
		}
		fraction := b.convert(call.args[0], double)
		written, ok := b.constantText(fraction, "a fraction", call.at)
		if !ok {
			return tree.Null(value.Type())
		}
		if n, _ := strconv.ParseFloat(written, 64); !(n >= 0 && n <= 1) {
			b.mistake(call.at, refusal.NumericValueOutOfRange, "percentile value %s is not between 0 and 1", written)
		}
		return collect(tree.Agg{Func: f, Arg: value, Fraction: fraction, Descending: call.order[0].Descending})
	}
}

var textArray = sqltype.ArrayOf(text)
