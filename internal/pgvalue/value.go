// Package pgvalue reads and writes single values as PostgreSQL does.
package pgvalue

import (
	"strconv"

	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// Value is one typed value. Equal values of one type have equal Text, which is a spelling that every
// engine's cast reads alike, whatever its settings:
//
//	boolean      true, false
//	numbers      -12, 1.50 (a numeric has Type.Scale decimals and no exponent), 1e+300, NaN, Infinity
//	date         1995-01-31, infinity
//	timestamp    1995-01-31 08:00:00.25
//	timestamptz  1995-01-31 08:00:00.25+00 (always UTC)
//	interval     14 months -3 days 1500000 microseconds
//	uuid         lower case, with hyphens
//	arrays       PostgreSQL's array literal of such elements
type Value struct {
	Type sqltype.Type
	Null bool
	Text string
}

// Null returns the NULL of a type.
func Null(t sqltype.Type) Value { return Value{Type: t, Null: true} }

// Text returns a text value.
func Text(s string) Value { return Value{Type: sqltype.Of(sqltype.Text), Text: s} }

// Bool returns a boolean value.
func Bool(b bool) Value { return Value{Type: sqltype.Of(sqltype.Bool), Text: strconv.FormatBool(b)} }

// Int returns a value of an integer kind.
func Int(kind sqltype.Kind, n int64) Value {
	return Value{Type: sqltype.Of(kind), Text: strconv.FormatInt(n, 10)}
}
