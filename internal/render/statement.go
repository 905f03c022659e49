package render

import (
	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// Statement is generated SQL and, apart from it, its values. Each parameter is sent as its Text (or
// NULL) with no type: the SQL casts it.
type Statement struct {
	SQL     string
	Params  []pgvalue.Value
	Columns []sqltype.Type
}
