package legs

import (
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// Constants returns the query that computes the constant expressions, such as now() - interval '1 year',
// with which a statement compares times. It is nil when there are none. With their values, the
// comparisons can become ranges.
func Constants(statement *semantic.Query) *tree.Query {
	ids := statement.IDs
	var defs []tree.Def
	mapConstants(statement.Tree.Rel, func(e tree.Expr) tree.Expr {
		tree.Define(&defs, &ids, e)
		return e
	})
	if len(defs) == 0 {
		return nil
	}
	return &tree.Query{Rel: tree.With(tree.OneRow(), defs...), Output: tree.Map(defs, func(d tree.Def) tree.Column { return d.Column })}
}

// Fold replaces the expressions of Constants by the row that it returned.
func Fold(statement semantic.Query, constants *tree.Query, row []pgvalue.Value) *semantic.Query {
	computed := tree.Exprs(constants.Rel)
	statement.Tree.Rel = mapConstants(statement.Tree.Rel, func(e tree.Expr) tree.Expr {
		value := row[slices.IndexFunc(computed, func(known tree.Expr) bool { return tree.Equal(known, e) })]
		return &tree.Const{Value: value, Withheld: tree.Has(e, isWithheld)}
	})
	return &statement
}

func isWithheld(e tree.Expr) bool {
	constant, ok := e.(*tree.Const)
	return ok && constant.Withheld
}

// mapConstants maps each constant expression that a filter compares with a function of a time column.
func mapConstants(r tree.Rel, f func(tree.Expr) tree.Expr) tree.Rel {
	inCondition := func(cond tree.Expr) tree.Expr {
		return mapComparisons(cond, func(comparison *tree.Call) tree.Expr {
			if !slices.ContainsFunc(tree.Reads(comparison), func(c tree.Column) bool { return c.T.Kind.IsTime() }) {
				return comparison
			}
			return tree.Mapper{Expr: func(arg tree.Expr) tree.Expr {
				if _, isCall := arg.(*tree.Call); isCall && tree.IsConstant(arg) {
					return f(arg)
				}
				return arg
			}}.Parts(comparison)
		})
	}
	switch r := tree.Below(r, func(below tree.Rel) tree.Rel { return mapConstants(below, f) }).(type) {
	case *tree.Filter:
		return &tree.Filter{In: r.In, Cond: inCondition(r.Cond)}
	case *tree.View:
		return mapFacts(r, func(fact tree.Fact) tree.Fact { fact.Where = inCondition(fact.Where); return fact })
	default:
		return r
	}
}

// mapComparisons maps the comparisons that AND, OR and NOT join into a condition, which may be nil.
func mapComparisons(cond tree.Expr, f func(*tree.Call) tree.Expr) tree.Expr {
	return tree.Rewrite(cond, func(e tree.Expr) tree.Expr {
		if comparison, ok := tree.As(e, tree.Eq, tree.Ne, tree.Lt, tree.Le, tree.Gt, tree.Ge, tree.In); ok {
			return f(comparison)
		}
		if _, connects := tree.As(e, tree.And, tree.Or, tree.Not); connects {
			return nil
		}
		return e
	})
}
