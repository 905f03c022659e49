package sqlexpr

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// kind is Unknown for all but a cast.
func (t *translation) kind(node *pg.Node) sqltype.Kind {
	kind, _ := sqltype.FromInternalName(lastName(node.GetTypeCast().GetTypeName().GetNames()))
	return kind
}

// What is known of the functions' results. Any other may be an integer.
var (
	givesFraction = []string{"avg", "percentile_cont", "sqrt", "exp", "ln", "log", "power", "pow"}
	keepsFraction = []string{"sum", "min", "max", "abs", "round"}
)

// isFraction reports whether the node is certainly of a type that has fractions.
func (t *translation) isFraction(node *pg.Node) bool {
	some := func(nodes ...*pg.Node) bool { return slices.ContainsFunc(nodes, t.isFraction) }
	switch n := node.GetNode().(type) {
	case *pg.Node_ColumnRef:
		return t.resolved[n.ColumnRef.Location].Fraction
	case *pg.Node_AConst:
		return strings.ContainsAny(n.AConst.GetFval().GetFval(), ".eE")
	case *pg.Node_TypeCast:
		return isFraction(t.kind(node))
	case *pg.Node_AExpr:
		if n.AExpr.Kind == pg.A_Expr_Kind_AEXPR_NULLIF {
			return some(n.AExpr.Lexpr)
		}
		return operator(node) == "/" || some(n.AExpr.Lexpr, n.AExpr.Rexpr)
	case *pg.Node_CoalesceExpr:
		return some(n.CoalesceExpr.Args...)
	case *pg.Node_MinMaxExpr:
		return some(n.MinMaxExpr.Args...)
	case *pg.Node_CaseExpr:
		return some(n.CaseExpr.Args...) || some(n.CaseExpr.Defresult)
	case *pg.Node_CaseWhen:
		return some(n.CaseWhen.Result)
	case *pg.Node_FuncCall:
		name := lastName(n.FuncCall.Funcname)
		return slices.Contains(givesFraction, name) || slices.Contains(keepsFraction, name) && some(n.FuncCall.Args...)
	default:
		return false
	}
}
