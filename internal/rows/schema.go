package rows

import (
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// Schema is how columns of these types are held in Arrow. They are named c0, c1 and so on.
func Schema(types []sqltype.Type) *arrow.Schema {
	fields := make([]arrow.Field, len(types))
	for i, t := range types {
		fields[i] = arrow.Field{Name: "c" + strconv.Itoa(i), Type: arrowType(t.Storage()), Nullable: true}
	}
	return arrow.NewSchema(fields, nil)
}

func arrowType(t sqltype.Type) arrow.DataType {
	switch t.Kind {
	case sqltype.Bool:
		return arrow.FixedWidthTypes.Boolean
	case sqltype.Int2:
		return arrow.PrimitiveTypes.Int16
	case sqltype.Int4:
		return arrow.PrimitiveTypes.Int32
	case sqltype.Int8:
		return arrow.PrimitiveTypes.Int64
	case sqltype.Numeric:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case sqltype.Float4:
		return arrow.PrimitiveTypes.Float32
	case sqltype.Float8:
		return arrow.PrimitiveTypes.Float64
	case sqltype.UUID:
		return &arrow.FixedSizeBinaryType{ByteWidth: int(t.Size())}
	case sqltype.Date:
		return arrow.FixedWidthTypes.Date32
	case sqltype.Timestamp:
		return &arrow.TimestampType{Unit: arrow.Microsecond}
	case sqltype.Timestamptz:
		return &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"}
	case sqltype.Interval:
		return arrow.FixedWidthTypes.MonthDayNanoInterval
	case sqltype.Unknown, sqltype.Varchar, sqltype.Text:
	}
	return arrow.BinaryTypes.String
}

// Size is the bytes in a batch's buffers. A slice of a batch counts as the whole.
func Size(batch arrow.RecordBatch) int64 {
	var size int64
	for _, column := range batch.Columns() {
		for _, buffer := range column.Data().Buffers() {
			if buffer != nil {
				size += int64(buffer.Len())
			}
		}
	}
	return size
}
