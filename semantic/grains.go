package semantic

import (
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// grainGuard refuses a grouping at a grain that is not allowed, and a filter that splits the periods of
// every grain that is. It tries both on a fixed stretch of days, so it needs no leg.
func (t *timeUse) grainGuard(allowed grains, filter tree.Expr) tree.Expr {
	refuse := t.refusal("a metric can be grouped and filtered only by %s", allowed).
		WithHint("Group by date_trunc at one of those grains, and filter by whole periods of one.")
	// holds tells, from whether the expressions stay the same within each period of each grain.
	guard := func(exprs []tree.Expr, holds func(steady []tree.Expr) tree.Expr) tree.Expr {
		spine, day := t.eachDay(tree.OneRow(), dateConstant(firstTriedYear, time.January, 1), dateConstant(lastTriedYear, time.January, 1))
		groups := &tree.Aggregate{In: spine}
		steady := tree.Map(allGrains, func(unit tree.Unit) tree.Expr {
			return tree.Collect(&groups.Aggs, &t.ids, tree.Agg{Func: tree.Min, Arg: t.agree(exprs, startOf(unit, day), t.endOf(day))})
		})
		return &tree.Subquery{Kind: tree.Scalar, Rel: groups, Result: tree.Unless(negated(true, holds(steady)), refuse)}
	}
	var keys, filters tree.Expr
	if len(t.keys) > 0 {
		keys = guard(t.keys, func(steady []tree.Expr) tree.Expr {
			var coarsest []tree.Expr
			for i, unit := range allGrains {
				coarsest = append(coarsest, steady[i], tree.Bool(allowed.allows(unit)))
			}
			return tree.Apply(tree.Case, tree.Boolean, append(coarsest, tree.Bool(false))...)
		})
	}
	if filter != nil {
		filters = guard([]tree.Expr{filter}, func(steady []tree.Expr) tree.Expr {
			var some []tree.Expr
			for i, unit := range allGrains {
				if allowed.allows(unit) {
					some = append(some, steady[i])
				}
			}
			return anyOf(some)
		})
	}
	return tree.All(keys, filters)
}

const firstTriedYear, lastTriedYear = 1950, 2070
