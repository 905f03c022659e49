package duckdb

import (
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

func (s *Source) newDialect() *render.Dialect {
	d := render.DuckDB()
	d.Table = func(t *tree.Table, bind render.Bind) (string, error) {
		stored, err := s.locate(t.Name, bind)
		if err != nil || stored.header == nil {
			return stored.from, err
		}
		return typedCSV(d, t, stored.from, bind), nil
	}
	d.Field = func(_ *tree.Table, column string, declared sqltype.Type) string {
		if declared.Kind.IsText() {
			// A column's own collation would merge keys that differ.
			return "(" + d.Cast(column, declared) + ` COLLATE "binary")`
		}
		return d.Cast(column, declared)
	}
	return d
}
