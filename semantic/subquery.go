package semantic

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

func (b *binder) subquery(link *pg.SubLink, p place) tree.Expr {
	if b.defining != nil {
		return b.unsupported(link.Location, "a subquery in the catalog")
	}
	if link.SubLinkType == pg.SubLinkType_EXISTS_SUBLINK {
		r := b.query(link.Subselect.GetSelectStmt(), p.scope, existence)
		b.settle(&r)
		return &tree.Subquery{Kind: tree.Exists, Rel: r.rel}
	}
	r := b.query(link.Subselect.GetSelectStmt(), p.scope, whole)
	q := b.finish(&r)
	switch kind := link.SubLinkType; {
	case link.Testexpr.GetRowExpr() != nil:
		return b.rowIn(link, q, p)
	case len(q.Output) != 1:
		return b.mistake(link.Location, refusal.SyntaxError, "subquery must return only one column")
	case kind == pg.SubLinkType_EXPR_SUBLINK:
		return &tree.Subquery{Kind: tree.Scalar, Rel: q.Rel, Result: q.Output[0]}
	case kind == pg.SubLinkType_ARRAY_SUBLINK:
		return b.arrayOfRows(q.Rel, b.single(q.Output[0], link.Location), r.order)
	case kind != pg.SubLinkType_ANY_SUBLINK && kind != pg.SubLinkType_ALL_SUBLINK:
		return b.unsupported(link.Location, "this kind of subquery")
	}
	op, known := comparisons[builtinName(link.OperName)]
	if len(link.OperName) == 0 {
		op = tree.Eq
	} else if !known {
		return b.unsupported(link.Location, "this operator with ANY or ALL")
	}
	return b.quantifiedOver(q.Rel, op, link.SubLinkType == pg.SubLinkType_ALL_SUBLINK, b.expr(link.Testexpr, p), b.single(q.Output[0], link.Location), link.Location)
}

// rowIn is "(a, b) IN (subquery)": true if a row matches, and else NULL if one might.
func (b *binder) rowIn(link *pg.SubLink, q tree.Query, p place) tree.Expr {
	if link.SubLinkType != pg.SubLinkType_ANY_SUBLINK || len(link.OperName) > 0 && builtinName(link.OperName) != "=" {
		return b.unsupported(link.Location, "comparing a row with a subquery, other than by IN,")
	}
	matches := b.rowsEqual(b.exprs(link.Testexpr.GetRowExpr().Args, p), tree.Map(q.Output, func(c tree.Column) tree.Expr { return b.single(c, link.Location) }), link.Location)
	exists := func(cond tree.Expr) tree.Expr { return &tree.Subquery{Kind: tree.Exists, Rel: tree.Where(q.Rel, cond)} }
	return tree.Apply(tree.Case, tree.Boolean, exists(matches), tree.Bool(true), exists(tree.Test(tree.IsNull, matches)), tree.Null(tree.Boolean), tree.Bool(false))
}

// quantifiedOver is "test op ANY (SELECT result FROM rows)", or ALL.
func (b *binder) quantifiedOver(rows tree.Rel, op tree.Op, all bool, test, result tree.Expr, at int32) tree.Expr {
	sides := b.comparable(op, at, test, result)
	if sides[0].Type().Kind == kNum {
		// Here alone, DuckDB rounds the numeric with more decimals to the other's scale.
		sides = b.unify(op.String(), at, sides...)
	}
	if all {
		op = opposites[op]
	}
	return negated(all, &tree.Subquery{Kind: tree.Any, Rel: rows, Test: sides[0], Op: op, Result: sides[1]})
}
