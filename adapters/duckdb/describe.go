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
	var untyped bool
	described, err := s.ask(ctx, within, 2, func(bind render.Bind) (string, error) {
		stored, err := s.locate(table, bind)
		untyped = stored.untyped
		return "SELECT column_name, column_type FROM (DESCRIBE SELECT * FROM " + stored.from + ")", err
	})
	return tree.Map(described, func(row []pgvalue.Value) adapters.Column {
		return adapters.Column{Name: row[0].Text, TypeName: row[1].Text, Type: typeNamed(row[1].Text), Untyped: untyped}
	}), err
}

// ask runs a statement of the adapter's own, whose columns are all text.
func (s *Source) ask(ctx context.Context, within adapters.Bounds, width int, write func(render.Bind) (string, error)) (all [][]pgvalue.Value, err error) {
	statement := render.Statement{Columns: slices.Repeat([]sqltype.Type{sqltype.Of(sqltype.Text)}, width)}
	sql, err := write(func(value pgvalue.Value) string {
		statement.Params = append(statement.Params, value)
		return s.dialect.Param("$"+strconv.Itoa(len(statement.Params)), value.Type)
	})
	if err != nil {
		return nil, err
	}
	statement.SQL = sql
	err = s.run(ctx, adapters.Leg{Statement: statement, Bounds: within}, func(batch arrow.RecordBatch) error {
		all = append(all, rows.Values(statement.Columns, batch)...)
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
