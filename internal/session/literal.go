package session

import (
	"strconv"

	pg_query "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// literalText spells the argument of a SET or of an option, whichever way it was written.
func literalText(literal *pg_query.Node) string {
	switch node := literal.GetNode().(type) {
	case *pg_query.Node_AConst:
		if number := node.AConst.GetIval(); number != nil {
			return strconv.Itoa(int(number.Ival))
		}
		return node.AConst.GetSval().GetSval() + node.AConst.GetFval().GetFval()
	case *pg_query.Node_Integer:
		return strconv.Itoa(int(node.Integer.Ival))
	case *pg_query.Node_Boolean:
		return strconv.FormatBool(node.Boolean.Boolval)
	default:
		return literal.GetString_().GetSval() + literal.GetFloat().GetFval()
	}
}

// optionText reads an option without an argument as true.
func optionText(option *pg_query.DefElem) string {
	if option.Arg == nil {
		return "true"
	}
	return literalText(option.Arg)
}

func parseBool(text string) (value, ok bool) {
	parsed, err := pgvalue.Parse(sqltype.Of(sqltype.Bool), text, pgvalue.Clock{})
	return parsed == pgvalue.Bool(true), err == nil
}
