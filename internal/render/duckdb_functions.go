package render

import (
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

var (
	// duckNamed is for an Op that has the name of DuckDB's function.
	duckNamed = Spelling{Write: func(c Call) string { return c.Fill(c.Op.String() + "({*})") }}
	// inGo is for an Op whose function in package scalar has its name.
	inGo = Spelling{Write: func(c Call) string { return c.scalar("pg_" + c.Op.String()) }}
)

// byKind calls a function of package scalar that is also told the type of its first argument.
func byKind(name string) Spelling {
	return Spelling{Write: func(c Call) string { return c.scalar(name, c.Kind(0).InternalName()) }}
}

func duckToChar(c Call) string {
	if c.Kind(0).IsNumber() {
		return c.scalar("pg_number_to_char", c.Kind(0).InternalName())
	}
	return c.scalar("pg_time_to_char", c.Kind(0).InternalName(), c.Zone.Name())
}

// duckFormat packs the values into one text, since a function of package scalar has a fixed number of
// arguments and never sees a NULL.
func duckFormat(c Call) string {
	packed := tree.Map(c.SQL[1:], func(sql string) string { return "coalesce(hex(" + sql + "), 'NULL'), ','" })
	return "pg_format(" + c.SQL[0] + ", concat(" + strings.Join(append(packed, "''"), ", ") + "))"
}

// duckIsFinite relies on no interval being infinite here.
func duckIsFinite(c Call) string {
	if c.Kind(0) == sqltype.Interval {
		return c.Fill("({0} = {0})")
	}
	return c.Fill("isfinite({0})")
}
