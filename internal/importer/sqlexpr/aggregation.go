package sqlexpr

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// Aggregation is one number over the rows of one table.
type Aggregation struct {
	Expr  string
	Table []string // from its FROM, or else its first qualified column; may be empty
	Alias string
}

var errNotAnAggregation = importer.Unfitf("its SQL is more than one expression over one table, with a WHERE")

// ReadAggregation reads an expression, or a SELECT of one. A WHERE becomes the FILTER of each aggregate.
func ReadAggregation(sql string) (Aggregation, error) {
	statements, err := semantic.Parse(selectPrefix + sql)
	if err != nil {
		statements, err = semantic.Parse(sql)
	}
	if err != nil {
		return Aggregation{}, importer.Unfitf("its SQL is not PostgreSQL's: %s", err)
	}
	if len(statements) != 1 {
		return Aggregation{}, errNotAnAggregation
	}
	s := statements[0].Node.GetSelectStmt()
	whole := &pg.SelectStmt{
		TargetList: s.GetTargetList(), FromClause: s.GetFromClause(), WhereClause: s.GetWhereClause(),
		LimitOption: pg.LimitOption_LIMIT_OPTION_DEFAULT, Op: pg.SetOperation_SETOP_NONE,
	}
	if len(whole.TargetList) != 1 || len(whole.FromClause) > 1 || !proto.Equal(s, whole) {
		return Aggregation{}, errNotAnAggregation
	}
	expr := s.TargetList[0].GetResTarget().Val
	if s.WhereClause != nil && !filter(expr, s.WhereClause) {
		return Aggregation{}, importer.Unfitf("its WHERE cannot be put on each of its aggregates")
	}
	a, err := tableOf(expr, s.FromClause)
	if err == nil {
		a.Expr, err = deparse(expr)
	}
	return a, err
}

// deparse puts the expression into a parsed statement, because only that has the version that Deparse wants.
func deparse(expr *pg.Node) (string, error) {
	shell, err := pg.Parse(selectPrefix + "1")
	if err != nil {
		return "", err
	}
	shell.Stmts[0].Stmt.GetSelectStmt().TargetList[0].GetResTarget().Val = expr
	sql, err := pg.Deparse(shell)
	if err != nil {
		return "", errNotAnAggregation
	}
	return strings.TrimPrefix(sql, selectPrefix), nil
}

func tableOf(expr *pg.Node, from []*pg.Node) (a Aggregation, _ error) {
	if len(from) == 0 {
		err := walk(expr, func(node *pg.Node) error {
			if names := namesOf(node.GetColumnRef()); len(names) > 1 && a.Table == nil {
				a.Table = names[:len(names)-1]
			}
			return nil
		})
		return a, err
	}
	table := from[0].GetRangeVar()
	if !table.GetInh() || len(table.Alias.GetColnames()) > 0 {
		return a, errNotAnAggregation
	}
	name := slices.DeleteFunc([]string{table.Catalogname, table.Schemaname, table.Relname}, func(part string) bool { return part == "" })
	return Aggregation{Table: name, Alias: table.Alias.GetAliasname()}, nil
}

var (
	aggregates = []string{"sum", "count", "min", "max", "avg", "percentile_cont", "percentile_disc"}
	// overAggregates are the other functions that may stand outside one. An unknown name may be an aggregate itself.
	overAggregates = []string{"round", "abs", "floor", "ceil", "sqrt"}
)

// filter adds the condition to each aggregate, and reports whether it is sure to have found them all.
func filter(expr, condition *pg.Node) bool {
	var found []*pg.FuncCall
	inside, sure := map[*pg.Node]bool{}, true
	_ = walk(expr, func(node *pg.Node) error {
		switch call := node.GetFuncCall(); {
		case call == nil || inside[node]:
		case slices.Contains(aggregates, lastName(call.Funcname)):
			found = append(found, call)
			return walk(node, func(below *pg.Node) error { inside[below] = true; return nil })
		default:
			sure = sure && slices.Contains(overAggregates, lastName(call.Funcname))
		}
		return nil
	})
	for _, call := range found {
		if call.AggFilter == nil {
			call.AggFilter = condition
		} else {
			call.AggFilter = pg.MakeBoolExprNode(pg.BoolExprType_AND_EXPR, []*pg.Node{condition, call.AggFilter}, 0)
		}
	}
	return sure
}
