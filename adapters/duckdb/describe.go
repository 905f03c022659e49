package duckdb

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// Describe implements adapters.Source. Names are as stored; DuckDB finds them whatever their case.
func (s *Source) Describe(ctx context.Context, _ identity.Verification, table []string, within adapters.Bounds) ([]adapters.Column, error) {
	var st render.Statement
	stored, err := s.locate(table, s.binder(&st))
	if err != nil || stored.header != nil {
		return tree.Map(stored.header, func(name string) adapters.Column {
			return adapters.Column{Name: name, TypeName: "VARCHAR", Type: sqltype.Of(sqltype.Text), Untyped: true}
		}), err
	}
	st.SQL = "SELECT column_name, column_type FROM (DESCRIBE SELECT * FROM " + stored.from + ")"
	described, err := s.ask(ctx, st, 2, within)
	return tree.Map(described, func(row []pgvalue.Value) adapters.Column {
		return adapters.Column{Name: row[0].Text, TypeName: row[1].Text, Type: typeNamed(row[1].Text)}
	}), err
}

func (s *Source) binder(st *render.Statement) render.Bind {
	return func(value pgvalue.Value) string {
		st.Params = append(st.Params, value)
		return s.dialect.Param("$"+strconv.Itoa(len(st.Params)), value.Type)
	}
}

// ask runs a statement of the adapter's own, whose columns are all text.
func (s *Source) ask(ctx context.Context, st render.Statement, width int, within adapters.Bounds) (all [][]pgvalue.Value, err error) {
	st.Columns = slices.Repeat([]sqltype.Type{sqltype.Of(sqltype.Text)}, width)
	err = s.run(ctx, adapters.Leg{Statement: st, Bounds: within}, func(batch arrow.RecordBatch) error {
		all = append(all, rows.Values(st.Columns, batch)...)
		return nil
	})
	return all, err
}

// Each of DuckDB's types has the narrowest of ours that holds it.
var types = map[string]sqltype.Type{
	"BOOLEAN":                  sqltype.Of(sqltype.Bool),
	"TINYINT":                  sqltype.Of(sqltype.Int2),
	"UTINYINT":                 sqltype.Of(sqltype.Int2),
	"SMALLINT":                 sqltype.Of(sqltype.Int2),
	"USMALLINT":                sqltype.Of(sqltype.Int4),
	"INTEGER":                  sqltype.Of(sqltype.Int4),
	"UINTEGER":                 sqltype.Of(sqltype.Int8),
	"BIGINT":                   sqltype.Of(sqltype.Int8),
	"UBIGINT":                  sqltype.Decimal(20, 0),
	"HUGEINT":                  sqltype.Decimal(sqltype.MaxPrecision, 0),
	"FLOAT":                    sqltype.Of(sqltype.Float4),
	"DOUBLE":                   sqltype.Of(sqltype.Float8),
	"VARCHAR":                  sqltype.Of(sqltype.Text),
	"UUID":                     sqltype.Of(sqltype.UUID),
	"DATE":                     sqltype.Of(sqltype.Date),
	"TIMESTAMP":                sqltype.Of(sqltype.Timestamp),
	"TIMESTAMP_S":              sqltype.Of(sqltype.Timestamp),
	"TIMESTAMP_MS":             sqltype.Of(sqltype.Timestamp),
	"TIMESTAMP_NS":             sqltype.Of(sqltype.Timestamp),
	"TIMESTAMP WITH TIME ZONE": sqltype.Of(sqltype.Timestamptz),
	"TIMESTAMPTZ_NS":           sqltype.Of(sqltype.Timestamptz),
	"INTERVAL":                 sqltype.Of(sqltype.Interval),
}

func typeNamed(name string) sqltype.Type {
	if strings.HasSuffix(name, "]") {
		return sqltype.Type{} // a list
	}
	if strings.HasPrefix(name, "ENUM(") || strings.HasPrefix(name, "VARCHAR COLLATE ") {
		return sqltype.Of(sqltype.Text)
	}
	var precision, scale int
	if _, err := fmt.Sscanf(name, "DECIMAL(%d,%d)", &precision, &scale); err == nil {
		return sqltype.Decimal(precision, scale)
	}
	return types[name]
}
