// Package render writes a tree as SQL. There is one renderer; a Dialect tells it how a system spells things.
package render

import (
	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// Bind adds a parameter to the statement, and returns the SQL that stands for it.
type Bind func(pgvalue.Value) string

// Dialect is one system's spelling of the tree.
type Dialect struct {
	Name string
	// Table returns a FROM item, without an alias.
	Table func(t *tree.Table, bind Bind) (string, error)
	// Field reads a table's column, given as quoted SQL, as its declared type.
	Field func(t *tree.Table, column string, declared sqltype.Type) string
}

// DuckDB returns the combiner's dialect. A DuckDB source starts from it.
func DuckDB() *Dialect { return &Dialect{Name: "duckdb"} }

// Quote writes an identifier as standard SQL does.
func Quote(name string) string { return name }
