package render

import (
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// An array travels as its text, and is one of DuckDB's lists only inside the call that works on it.

func duckList(array string, t sqltype.Type) string {
	return "CAST(from_json(pg_array_items(" + array + `), '["VARCHAR"]') AS ` + duckType(t.Element()) + "[])"
}

func duckArray(list string, item sqltype.Type) string {
	return "pg_array(CAST(to_json(CAST(" + list + " AS VARCHAR[])) AS VARCHAR), '" + item.Kind.InternalName() + "')"
}

// overLists is a template in which arrays, among the arguments and as the result, are lists.
func overLists(template string) Spelling {
	return Spelling{Write: func(c Call) string {
		c.SQL = slices.Clone(c.SQL)
		for i, arg := range c.Args {
			if arg.Type().Array {
				c.SQL[i] = duckList(c.SQL[i], arg.Type())
			}
		}
		if c.T.Array {
			return duckArray(c.Fill(template), c.T)
		}
		return c.Fill(template)
	}}
}

// duckArrayCast reads the array's text as the other type, or writes it as PostgreSQL does.
func duckArrayCast(c Call) string {
	from, to := c.Args[0].Type(), c.T
	zone := c.Bind(pgvalue.Text(c.Zone.Name()))
	sql := c.SQL[0]
	if from.Array {
		sql = "pg_array_output(" + sql + ", '" + from.Kind.InternalName() + "', " + zone + ")"
	}
	if to.Array {
		sql = "pg_array_input(" + sql + ", '" + to.Kind.InternalName() + "', " + zone + ")"
	}
	return sql
}
