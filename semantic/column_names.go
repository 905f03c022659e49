package semantic

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// targetName is the name that PostgreSQL gives an entry of a select list.
func targetName(target *pg.ResTarget) string {
	if target.GetName() != "" {
		return target.Name
	}
	name, _ := figureName(target.GetVal())
	return name
}

// figureName also says whether the name is strong, so that a cast or a CASE around it keeps it.
func figureName(node *pg.Node) (name string, strong bool) {
	last := func(nodes []*pg.Node) string { return nodes[len(nodes)-1].GetString_().GetSval() }
	unlessStrong := func(inner *pg.Node, weak string) (string, bool) {
		if name, strong := figureName(inner); strong {
			return name, true
		}
		return weak, false
	}
	switch n := node.GetNode().(type) {
	case *pg.Node_ColumnRef:
		return last(n.ColumnRef.Fields), true
	case *pg.Node_FuncCall:
		return last(n.FuncCall.Funcname), true
	case *pg.Node_TypeCast:
		return unlessStrong(n.TypeCast.Arg, last(n.TypeCast.TypeName.Names))
	case *pg.Node_CaseExpr:
		return unlessStrong(n.CaseExpr.Defresult, "case")
	case *pg.Node_CollateClause:
		return figureName(n.CollateClause.Arg)
	case *pg.Node_AIndirection:
		if field := last(n.AIndirection.Indirection); field != "" {
			return field, true
		}
		return figureName(n.AIndirection.Arg)
	case *pg.Node_AArrayExpr:
		return "array", true
	case *pg.Node_CoalesceExpr:
		return "coalesce", true
	case *pg.Node_MinMaxExpr:
		return extremeOp(n.MinMaxExpr).String(), true
	case *pg.Node_GroupingFunc:
		return "grouping", true
	case *pg.Node_SqlvalueFunction:
		return sessionValueName(n.SqlvalueFunction), true
	case *pg.Node_AExpr:
		if n.AExpr.Kind == pg.A_Expr_Kind_AEXPR_NULLIF {
			return "nullif", true
		}
	case *pg.Node_SubLink:
		if n.SubLink.SubLinkType == pg.SubLinkType_EXISTS_SUBLINK {
			return "exists", true
		}
		if n.SubLink.SubLinkType == pg.SubLinkType_ARRAY_SUBLINK {
			return "array", true
		}
		if n.SubLink.SubLinkType == pg.SubLinkType_EXPR_SUBLINK {
			return firstTargetName(n.SubLink.Subselect.GetSelectStmt()), true
		}
	}
	return "?column?", false
}

func firstTargetName(s *pg.SelectStmt) string {
	for s.Larg != nil {
		s = s.Larg
	}
	if len(s.TargetList) == 0 {
		return "column1"
	}
	if name := targetName(s.TargetList[0].GetResTarget()); name != "" {
		return name
	}
	return "?column?"
}

func sessionValueName(f *pg.SQLValueFunction) string {
	return strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(f.Op.String(), "SVFOP_"), "_N"))
}
