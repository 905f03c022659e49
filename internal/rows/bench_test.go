package rows_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// facts are the narrow rows of a typical fact leg: a key, a date, two amounts and a label.
func facts() (types []sqltype.Type, values [][]pgvalue.Value) {
	money := sqltype.Decimal(15, 2)
	for i := range int64(rows.BatchSize) {
		values = append(values, []pgvalue.Value{
			pgvalue.Int(sqltype.Int8, i*7919), pgvalue.Date(int32(9000 + i%2000)),
			pgvalue.Numeric(money, decimal128.FromI64(i*i%50_000_000)), pgvalue.Numeric(money, decimal128.FromI64(i%11)),
			pgvalue.Text("segment " + strconv.FormatInt(i%5, 10)),
		})
	}
	return []sqltype.Type{of(sqltype.Int8), of(sqltype.Date), money, money, of(sqltype.Text)}, values
}

func BenchmarkDecodeRow(b *testing.B) {
	types, values := facts()
	cells := make([][][]byte, len(values))
	for i, row := range values {
		for _, v := range row {
			cells[i] = append(cells[i], v.Binary())
		}
	}
	d := rows.NewDecoder(types, discard)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if err := d.Row(cells[i%rows.BatchSize]); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkEncodeRow(b *testing.B) {
	types, values := facts()
	batch, err := rows.FromValues(types, values)
	if err != nil {
		b.Fatal(err)
	}
	for name, format := range map[string]rows.Format{"text": rows.Text, "binary": rows.Binary} {
		b.Run(name, func(b *testing.B) {
			encoder := rows.NewEncoder(types, rows.Encoding{Formats: slices.Repeat([]rows.Format{format}, len(types))})
			encoder.Reset(batch)
			var message []byte
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				message = encoder.AppendRow(message[:0], i%rows.BatchSize)
			}
		})
	}
}
