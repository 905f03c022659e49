package render

import (
	"maps"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// StandardOps returns the spellings that standard SQL fixes, with a dialect's own laid over them.
func StandardOps(own map[tree.Op]Spelling) map[tree.Op]Spelling {
	ops := map[tree.Op]Spelling{
		tree.And:      infix(" AND "),
		tree.Or:       infix(" OR "),
		tree.Not:      Template("(NOT {0})"),
		tree.IsNull:   Template("({0} IS NULL)"),
		tree.IsTrue:   Template("({0} IS TRUE)"),
		tree.Eq:       infix(" = "),
		tree.Ne:       infix(" <> "),
		tree.Lt:       ordered("({0} < {1})"),
		tree.Le:       ordered("({0} <= {1})"),
		tree.Gt:       ordered("({0} > {1})"),
		tree.Ge:       ordered("({0} >= {1})"),
		tree.Same:     infix(" IS NOT DISTINCT FROM "),
		tree.In:       {Write: in},
		tree.Case:     {Write: choice},
		tree.Coalesce: Template("coalesce({*})"),
		tree.Concat:   infix(" || "),
		// A cast that fails names its input, which is how the guard's token reaches the error.
		tree.Guard: Template("CAST(CASE WHEN {0} THEN {1} ELSE 'true' END AS boolean)"),
	}
	maps.Copy(ops, own)
	return ops
}

// StandardAggregate spells the aggregates as standard SQL does.
func StandardAggregate(f tree.AggFunc, _ sqltype.Type) string {
	switch f {
	case tree.Count:
		return "count"
	case tree.Sum:
		return "sum"
	case tree.Min:
		return "min"
	case tree.List:
		return "array_agg"
	case tree.Variance:
		return "var_pop"
	case tree.Percentile:
		return "percentile_cont"
	case tree.Quantile:
		return "percentile_disc"
	case tree.Max:
	}
	return "max"
}

// InOrder returns the call with arguments that sort as the tree says.
func (c Call) InOrder() Call {
	c.SQL = append([]string(nil), c.SQL...)
	for i, arg := range c.Args {
		c.SQL[i] = c.Dialect.Ordered(c.SQL[i], arg.Type())
	}
	return c
}

func ordered(template string) Spelling {
	return Spelling{Write: func(c Call) string { return c.InOrder().Fill(template) }}
}

func infix(operator string) Spelling {
	return Spelling{Write: func(c Call) string { return "(" + strings.Join(c.SQL, operator) + ")" }}
}

func in(c Call) string { return "(" + c.SQL[0] + " IN (" + strings.Join(c.SQL[1:], ", ") + "))" }

func choice(c Call) string {
	var out strings.Builder
	out.WriteString("CASE")
	rest := c.SQL
	for ; len(rest) > 1; rest = rest[2:] {
		out.WriteString(" WHEN " + rest[0] + " THEN " + rest[1])
	}
	if otherwise, ok := c.Args[len(c.Args)-1].(*tree.Const); !ok || !otherwise.Value.Null {
		out.WriteString(" ELSE " + rest[0])
	}
	return out.String() + " END"
}
