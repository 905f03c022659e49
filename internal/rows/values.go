package rows

import (
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// FromValues makes one batch of a small result. A value of another kind than its column is read
// from its text, and nothing is rounded.
func FromValues(types []sqltype.Type, values [][]pgvalue.Value) (arrow.RecordBatch, error) {
	d := NewDecoder(types, nil)
	for _, row := range values {
		cells, err := binaryCells(types, row)
		if err == nil {
			err = d.add(cells)
		}
		if err != nil {
			return nil, err
		}
	}
	return d.batch(), nil
}

func binaryCells(types []sqltype.Type, row []pgvalue.Value) (cells [][]byte, err error) {
	if len(row) != len(types) {
		return nil, errShape
	}
	for i, v := range row {
		if !v.Null && (v.Type.Kind != types[i].Kind || v.Type.Array != types[i].Array) {
			if v, err = pgvalue.Parse(types[i], v.Text, pgvalue.Clock{}); err != nil {
				return nil, err
			}
		}
		v.Type = v.Type.Storage()
		cells = append(cells, v.Binary())
	}
	return cells, nil
}

// Values copies a small result out of its batch.
func Values(types []sqltype.Type, batch arrow.RecordBatch) [][]pgvalue.Value {
	values := make([][]pgvalue.Value, batch.NumRows())
	for i := range values {
		values[i] = make([]pgvalue.Value, len(types))
		for c, t := range types {
			values[i][c] = valueAt(t, batch.Column(c), i)
		}
	}
	return values
}

func valueAt(t sqltype.Type, column arrow.Array, i int) pgvalue.Value {
	switch {
	case column.IsNull(i):
		return pgvalue.Null(t)
	case t.Array:
		return pgvalue.Value{Type: t, Text: strings.Clone(column.(*array.String).Value(i))}
	case t.Kind == sqltype.Bool:
		return pgvalue.Bool(column.(*array.Boolean).Value(i))
	case t.Kind == sqltype.Interval:
		return pgvalue.Interval(intervalAt(column, i))
	}
	// For every other kind, a Value's text is PostgreSQL's output in UTC.
	return pgvalue.Value{Type: t, Text: string(appendText(nil, t, column, i, pgvalue.UTC))}
}

// Column is Values for one column.
func Column(t sqltype.Type, column arrow.Array) []pgvalue.Value {
	values := make([]pgvalue.Value, column.Len())
	for i := range values {
		values[i] = valueAt(t, column, i)
	}
	return values
}
