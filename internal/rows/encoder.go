package rows

import (
	"math"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// Encoding is how a client wants its rows.
type Encoding struct {
	Formats []Format // one per column
	Zone    pgvalue.Zone
}

// Encoder writes Arrow rows as DataRow messages, with no allocation per row of plain types.
type Encoder struct {
	types    []sqltype.Type
	encoding Encoding
	columns  []arrow.Array
}

// NewEncoder returns an encoder for batches of Schema(types).
func NewEncoder(types []sqltype.Type, encoding Encoding) *Encoder {
	return &Encoder{types: types, encoding: encoding}
}

// Reset sets the batch that AppendRow reads. The caller keeps it valid.
func (e *Encoder) Reset(batch arrow.RecordBatch) { e.columns = batch.Columns() }

// AppendRow appends the batch's row i as one DataRow message.
func (e *Encoder) AppendRow(dst []byte, i int) []byte {
	dst, start := beginRow(dst, len(e.columns))
	for c, column := range e.columns {
		dst = wire.AppendUint32(dst, nullLength)
		if column.IsNull(i) {
			continue
		}
		cell := len(dst)
		if e.encoding.Formats[c] == Binary {
			dst = appendBinary(dst, e.types[c], column, i)
		} else {
			dst = appendText(dst, e.types[c], column, i, e.encoding.Zone)
		}
		wire.PutUint32(dst[cell-4:], uint32(len(dst)-cell))
	}
	return endRow(dst, start)
}

// AppendCells appends cells that are already in the wire's format as one DataRow message.
func AppendCells(dst []byte, cells [][]byte) []byte {
	dst, start := beginRow(dst, len(cells))
	for _, cell := range cells {
		if cell == nil {
			dst = wire.AppendUint32(dst, nullLength)
		} else {
			dst = append(wire.AppendUint32(dst, uint32(len(cell))), cell...)
		}
	}
	return endRow(dst, start)
}

const nullLength = math.MaxUint32

// beginRow leaves room at start for the message's length, which endRow fills in.
func beginRow(dst []byte, cells int) (_ []byte, start int) {
	return wire.AppendUint16(append(dst, 'D', 0, 0, 0, 0), uint16(cells)), len(dst) + 1
}

func endRow(dst []byte, start int) []byte {
	wire.PutUint32(dst[start:], uint32(len(dst)-start))
	return dst
}

func appendText(dst []byte, t sqltype.Type, column arrow.Array, i int, zone pgvalue.Zone) []byte {
	if t.Array {
		return append(dst, valueAt(t, column, i).Format(zone)...)
	}
	switch t.Kind {
	case sqltype.Bool:
		if column.(*array.Boolean).Value(i) {
			return append(dst, 't')
		}
		return append(dst, 'f')
	case sqltype.Int2:
		return strconv.AppendInt(dst, int64(column.(*array.Int16).Value(i)), 10)
	case sqltype.Int4:
		return strconv.AppendInt(dst, int64(column.(*array.Int32).Value(i)), 10)
	case sqltype.Int8:
		return strconv.AppendInt(dst, column.(*array.Int64).Value(i), 10)
	case sqltype.Numeric:
		return pgvalue.AppendNumeric(dst, column.(*array.Decimal128).Value(i), t.Scale)
	case sqltype.Float4:
		return pgvalue.AppendFloat(dst, t.Kind, float64(column.(*array.Float32).Value(i)))
	case sqltype.Float8:
		return pgvalue.AppendFloat(dst, t.Kind, column.(*array.Float64).Value(i))
	case sqltype.UUID:
		return pgvalue.AppendUUID(dst, column.(*array.FixedSizeBinary).Value(i))
	case sqltype.Date:
		return pgvalue.AppendDate(dst, int32(column.(*array.Date32).Value(i)))
	case sqltype.Timestamp, sqltype.Timestamptz:
		return pgvalue.AppendTimestamp(dst, t.Kind, int64(column.(*array.Timestamp).Value(i)), zone)
	case sqltype.Interval:
		months, days, micros := intervalAt(column, i)
		return pgvalue.AppendInterval(dst, months, days, micros)
	case sqltype.Unknown, sqltype.Varchar, sqltype.Text:
	}
	return append(dst, column.(*array.String).Value(i)...)
}

func appendBinary(dst []byte, t sqltype.Type, column arrow.Array, i int) []byte {
	if t.Array || t.Face != sqltype.Plain {
		return append(dst, valueAt(t, column, i).Binary()...)
	}
	switch t.Kind {
	case sqltype.Bool:
		if column.(*array.Boolean).Value(i) {
			return append(dst, 1)
		}
		return append(dst, 0)
	case sqltype.Int2:
		return wire.AppendUint16(dst, uint16(column.(*array.Int16).Value(i)))
	case sqltype.Int4:
		return wire.AppendUint32(dst, uint32(column.(*array.Int32).Value(i)))
	case sqltype.Int8:
		return wire.AppendUint64(dst, uint64(column.(*array.Int64).Value(i)))
	case sqltype.Numeric:
		return pgvalue.AppendNumericBinary(dst, column.(*array.Decimal128).Value(i), t.Scale)
	case sqltype.Float4:
		return wire.AppendUint32(dst, math.Float32bits(column.(*array.Float32).Value(i)))
	case sqltype.Float8:
		return wire.AppendUint64(dst, math.Float64bits(column.(*array.Float64).Value(i)))
	case sqltype.UUID:
		return append(dst, column.(*array.FixedSizeBinary).Value(i)...)
	case sqltype.Date:
		return wire.AppendUint32(dst, uint32(pgvalue.DateToWire(int32(column.(*array.Date32).Value(i)))))
	case sqltype.Timestamp, sqltype.Timestamptz:
		return wire.AppendUint64(dst, uint64(pgvalue.TimestampToWire(int64(column.(*array.Timestamp).Value(i)))))
	case sqltype.Interval:
		months, days, micros := intervalAt(column, i)
		return pgvalue.AppendIntervalBinary(dst, months, days, micros)
	case sqltype.Unknown, sqltype.Varchar, sqltype.Text:
	}
	return append(dst, column.(*array.String).Value(i)...)
}

func intervalAt(column arrow.Array, i int) (months, days int32, micros int64) {
	v := column.(*array.MonthDayNanoInterval).Value(i)
	return v.Months, v.Days, v.Nanoseconds / nanosPerMicro
}
