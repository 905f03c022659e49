package semantic

import (
	"maps"
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// sumCheck refuses, above the grouping, a SUM of a metric whose values do not add up.
type sumCheck struct {
	*binder
	carried map[int]*metric // by column ID, the metric that does not add up and that the column holds
	aliases map[int]int     // by column ID, the column that it renames
}

func (b *binder) checkSums(r tree.Rel) {
	c := sumCheck{b, map[int]*metric{}, map[int]int{}}
	for id, value := range b.evaluated {
		if !value.metric.additive {
			c.carried[id] = value.metric
		}
	}
	if len(c.carried) > 0 {
		c.rel(r)
	}
}

func (c sumCheck) rel(r tree.Rel) tree.Rel {
	tree.Below(r, c.rel)
	_, renames := r.(*tree.Extend) // a window's value may be another row's
	for _, origin := range tree.Origins(r) {
		c.carried[origin.Column.ID] = c.firstIn(origin.From)
		if renames {
			if column, ok := uncastText(origin.From[0]).(tree.Column); ok {
				c.aliases[origin.Column.ID] = column.ID
			}
		}
	}
	if groups, ok := r.(*tree.Aggregate); ok {
		keys := tree.Map(groups.Keys, func(d tree.Def) tree.Expr { return d.Expr })
		for _, agg := range groups.Aggs {
			c.check(agg.Column, agg.Agg, groups.Sets == nil && c.unique(groups.In, keys))
		}
	}
	if window, ok := r.(*tree.Window); ok {
		for _, call := range window.Calls {
			if call.Func == "" {
				c.check(call.Column, call.Agg, c.unique(window.In, call.Partition))
			}
		}
	}
	return r
}

func (c sumCheck) check(column tree.Column, agg tree.Agg, oneRow bool) {
	m := c.carried[column.ID]
	switch {
	case m == nil || oneRow && agg.Func != tree.Count:
	case c.sums[column.ID]:
		c.fail(nowhere, refusal.New(refusal.MetricNotAdditive, "the values of metric %q do not add up", m.name).
			WithHint("Ask the view for MEASURE(%s) at the coarser grouping, or use ROLLUP for totals.", m.name))
	default:
		delete(c.carried, column.ID)
	}
}

func (c sumCheck) firstIn(exprs []tree.Expr) *metric {
	for _, e := range exprs {
		if m := c.carries(e); m != nil {
			return m
		}
	}
	return nil
}

// carries follows a metric through whatever keeps it that metric. A product with another column, as
// in a weighted average, is a new number.
func (c sumCheck) carries(e tree.Expr) *metric {
	switch e := e.(type) {
	case tree.Column:
		return c.carried[e.ID]
	case *tree.Subquery:
		if e.Kind == tree.Scalar {
			return c.carries(e.Result)
		}
	case *tree.Call:
		switch e.Op {
		case tree.Cast, tree.Round, tree.Trunc, tree.Ceil, tree.Floor, tree.Abs, tree.Neg, tree.Add, tree.Sub,
			tree.Coalesce, tree.Case, tree.Greatest, tree.Least:
			return c.firstIn(e.Args)
		case tree.Mul, tree.Div:
			if slices.ContainsFunc(e.Args, tree.IsConstant) {
				return c.firstIn(e.Args)
			}
		}
	case *tree.Const, *tree.KeyEnforced:
	}
	return nil
}

// uncastText looks through a cast that keeps different values different.
func uncastText(e tree.Expr) tree.Expr {
	if cast, ok := tree.As(e, tree.Cast); ok && cast.T.Kind.IsText() {
		return uncastText(cast.Args[0])
	}
	return e
}

// unique reports whether no two rows of r can agree on all of keys.
func (c sumCheck) unique(r tree.Rel, keys []tree.Expr) bool {
	fixed := tree.ColumnSet{}
	for _, key := range keys {
		c.fix(fixed, key)
	}
	return c.determines(fixed, r)
}

// fix adds a column to the set, with the columns that it renames.
func (c sumCheck) fix(fixed tree.ColumnSet, e tree.Expr) {
	if column, ok := uncastText(e).(tree.Column); ok {
		for id := column.ID; id != 0 && !fixed[id]; id = c.aliases[id] {
			fixed[id] = true
		}
	}
}

// fixEqual adds the columns that a condition equates with what is fixed already.
func (c sumCheck) fixEqual(fixed tree.ColumnSet, cond tree.Expr) {
	for _, conjunct := range tree.Conjuncts(cond) {
		if equal, ok := tree.As(conjunct, tree.Eq, tree.Same); ok {
			for i, side := range equal.Args {
				if fixed.Covers(side) {
					c.fix(fixed, equal.Args[1-i])
				}
			}
		}
	}
}

func (c sumCheck) determines(fixed tree.ColumnSet, r tree.Rel) bool {
	switch r := r.(type) {
	case *tree.Aggregate:
		return r.Sets == nil && !slices.ContainsFunc(r.Keys, func(d tree.Def) bool { return !fixed[d.Column.ID] && !tree.IsConstant(d.Expr) })
	case *tree.Filter:
		c.fixEqual(fixed, r.Cond)
		return c.determines(fixed, r.In)
	case *tree.Sort:
		limit, ok := integerOf(r.Limit)
		return ok && limit <= 1 || c.determines(fixed, r.In)
	case *tree.Extend:
		return c.determines(fixed, r.In)
	case *tree.Window:
		return c.determines(fixed, r.In)
	case *tree.Join:
		return r.Kind != tree.FullJoin && (c.joinsOne(fixed, r.Left, r.Right, r.On) || r.Kind == tree.InnerJoin && c.joinsOne(fixed, r.Right, r.Left, r.On))
	case *tree.Values:
		return len(r.Rows) == 1
	case *tree.Expand:
		_, isSeries := tree.As(r.Lists[0].Expr, tree.Series)
		return (fixed[r.Ordinal.ID] || isSeries && len(r.Lists) == 1 && fixed[r.Lists[0].Column.ID]) && c.determines(fixed, r.In)
	case *tree.Table, *tree.View, *tree.SetOp:
	}
	return false
}

// joinsOne reports whether the fixed columns pick one row of first, and that row one of second.
func (c sumCheck) joinsOne(fixed tree.ColumnSet, first, second tree.Rel, on tree.Expr) bool {
	if !c.determines(maps.Clone(fixed), first) {
		return false
	}
	known := tree.Provides(first)
	maps.Copy(known, fixed)
	c.fixEqual(known, on)
	return c.determines(known, second)
}
