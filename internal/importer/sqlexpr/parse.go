package sqlexpr

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

const selectPrefix = "SELECT "

// parseSelect accepts one SELECT that has one unnamed entry in its list, and nothing else but a FROM.
func parseSelect(sql string) (entry *pg.Node, from []*pg.Node, _ error) {
	statements, err := semantic.Parse(sql)
	if err != nil {
		return nil, nil, importer.Unfitf("its SQL is not PostgreSQL's: %s", err)
	}
	if len(statements) == 1 {
		s := statements[0].Node.GetSelectStmt()
		bare := &pg.SelectStmt{TargetList: s.GetTargetList(), FromClause: s.GetFromClause(), LimitOption: pg.LimitOption_LIMIT_OPTION_DEFAULT, Op: pg.SetOperation_SETOP_NONE}
		if len(bare.TargetList) == 1 && bare.TargetList[0].GetResTarget().Name == "" && proto.Equal(s, bare) {
			return bare.TargetList[0].GetResTarget().Val, bare.FromClause, nil
		}
	}
	return nil, nil, errNotOneExpression
}

var errNotOneExpression = importer.Unfitf("its SQL is not a single expression")

// TableName reads a table's name, or a SELECT * that adds nothing to one.
func TableName(sql string) ([]string, error) {
	for _, query := range []string{sql, "SELECT * FROM " + sql} {
		entry, from, err := parseSelect(query)
		if err != nil || len(from) != 1 || !slices.Equal(namesOf(entry.GetColumnRef()), []string{""}) {
			continue
		}
		if table := from[0].GetRangeVar(); table.GetInh() && len(table.Alias.GetColnames()) == 0 {
			return slices.DeleteFunc([]string{table.Catalogname, table.Schemaname, table.Relname}, func(part string) bool { return part == "" }), nil
		}
	}
	return nil, importer.Unfitf("it names no table; if it reads a query, make that a view at the source")
}

// namesOf gives a star as an empty name.
func namesOf(ref *pg.ColumnRef) []string {
	return tree.Map(ref.GetFields(), func(field *pg.Node) string { return field.GetString_().GetSval() })
}

// walk visits the node and all below it.
func walk(root *pg.Node, visit func(*pg.Node) error) error {
	return protorange.Options{Stable: true}.Range(root.ProtoReflect(), func(path protopath.Values) error {
		if message, ok := path.Index(-1).Value.Interface().(interface{ Interface() proto.Message }); ok {
			if node, ok := message.Interface().(*pg.Node); ok {
				return visit(node)
			}
		}
		return nil
	}, nil)
}

func has(root *pg.Node, test func(*pg.Node) bool) (found bool) {
	_ = walk(root, func(node *pg.Node) error { // it fails only if this does
		found = found || test(node)
		return nil
	})
	return found
}

func countsRows(root *pg.Node) bool {
	return has(root, func(node *pg.Node) bool {
		name := lastName(node.GetFuncCall().GetFuncname())
		return (name == "count" || name == "sum") && !has(node, func(below *pg.Node) bool { return below.GetColumnRef() != nil })
	})
}

func lastName(names []*pg.Node) string {
	if len(names) == 0 {
		return ""
	}
	return names[len(names)-1].GetString_().GetSval()
}

// operator is empty for any other node.
func operator(node *pg.Node) string {
	if e := node.GetAExpr(); e.GetKind() == pg.A_Expr_Kind_AEXPR_OP {
		return lastName(e.Name)
	}
	return ""
}
