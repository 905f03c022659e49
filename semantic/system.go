package semantic

import "github.com/sutura-proxy/sutura-proxy/internal/pgvalue"

// System is pg_catalog and information_schema, as one caller sees them.
type System interface {
	Table(schema, name string) (SystemTable, bool)
}

// SystemTable is one of their relations.
type SystemTable struct {
	Columns []Column
	Rows    func() [][]pgvalue.Value // which the caller must not change
}
