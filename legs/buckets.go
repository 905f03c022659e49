package legs

import (
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// bucketTimes groups each time dimension at the coarsest grain that the statement can tell apart. Where
// it is read only through date_trunc, extract or a cast to date, those become the view's dimensions.
func (p *planner) bucketTimes(groups *tree.Aggregate) *tree.Aggregate {
	view, _ := viewBelow(groups)
	for _, dimension := range view.Facts[0].Dimensions {
		if dimension.Column.T.Kind.IsTime() {
			groups = p.bucket(groups, dimension.Column)
		}
	}
	return groups
}

func (p *planner) bucket(groups *tree.Aggregate, dimension tree.Column) *tree.Aggregate {
	var buckets []tree.Def
	bare := false
	rewritten := tree.Rewriter(func(e tree.Expr) tree.Expr {
		bare = bare || e == tree.Expr(dimension)
		if isBucketOf(e, dimension) {
			return tree.Define(&buckets, &p.ids, e)
		}
		return nil
	}).Node(groups).(*tree.Aggregate)
	if bare {
		return groups
	}
	view, _ := viewBelow(groups)
	return withView(*rewritten, mapFacts(view, func(f tree.Fact) tree.Fact {
		own := tree.Map(buckets, func(b tree.Def) tree.Def {
			return tree.Def{Column: b.Column, Expr: tree.Substitute(b.Expr, f.Dimensions)}
		})
		f.Dimensions = slices.DeleteFunc(slices.Concat(f.Dimensions, own), func(d tree.Def) bool { return d.Column == dimension })
		return f
	}))
}

func isBucketOf(e tree.Expr, dimension tree.Column) bool {
	_, coarsens := tree.As(e, tree.DateTrunc, tree.Extract)
	if _, casts := tree.As(e, tree.Cast); !coarsens && (!casts || e.Type().Kind != sqltype.Date) {
		return false
	}
	for {
		call, ok := tree.As(e, tree.DateTrunc, tree.Extract, tree.Cast, tree.ToLocal, tree.ToInstant)
		if !ok || !call.Args[0].Type().Kind.IsTime() {
			return e == tree.Expr(dimension)
		}
		e = call.Args[0]
	}
}
