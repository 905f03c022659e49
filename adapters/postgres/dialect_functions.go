package postgres

import (
	"github.com/sutura-proxy/sutura-proxy/internal/pgformat"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// bitwise widens integer columns that are narrower than declared.
var bitwise = render.Spelling{Write: func(c render.Call) string { return c.Fill("({0}::{type} " + c.Op.String() + " {1})") }}

// formatsAlike leaves out what would follow the server's locale or the connection's time zone.
func formatsAlike(c *tree.Call) bool {
	pattern, ok := c.Args[1].(*tree.Const)
	return ok && c.Args[0].Type().Kind == sqltype.Timestamp && !pgformat.ParseTimePattern(pattern.Value.Text).Translated()
}
