package engine

import (
	"encoding/binary"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	duckdb "github.com/duckdb/duckdb-go-bindings"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// layout is how one type lies in DuckDB's memory, and how it moves to and from Arrow's.
type layout struct {
	id duckdb.Type
	// put fills a vector from an array, starting at the array's row `from`.
	put func(to vector, values arrow.Array, from int) error
	// get appends a vector's values to a column.
	get func(to *column, from vector) error
}

func layoutOf(t sqltype.Type) (layout, error) {
	switch t.Storage().Kind {
	case sqltype.Bool:
		return layout{duckdb.TypeBoolean, putBool, getBool}, nil
	case sqltype.Int2:
		return same[int16](duckdb.TypeSmallInt), nil
	case sqltype.Int4:
		return same[int32](duckdb.TypeInteger), nil
	case sqltype.Int8:
		return same[int64](duckdb.TypeBigInt), nil
	case sqltype.Numeric:
		return decimal(t), nil
	case sqltype.Float4:
		return same[float32](duckdb.TypeFloat), nil
	case sqltype.Float8:
		return same[float64](duckdb.TypeDouble), nil
	case sqltype.Varchar, sqltype.Text:
		return layout{duckdb.TypeVarchar, putText, getText}, nil
	case sqltype.UUID:
		return layout{duckdb.TypeUUID, putUUID, getUUID}, nil
	case sqltype.Date:
		return same[int32](duckdb.TypeDate), nil
	case sqltype.Timestamp:
		return same[int64](duckdb.TypeTimestamp), nil
	case sqltype.Timestamptz:
		return same[int64](duckdb.TypeTimestampTZ), nil
	case sqltype.Interval:
		return layout{duckdb.TypeInterval, putInterval, getInterval}, nil
	case sqltype.Unknown:
	}
	return layout{}, fmt.Errorf("a column cannot have type %s", t)
}

// same is the layout of a type that has the same bytes on both sides.
func same[T arrow.FixedWidthType](id duckdb.Type) layout {
	put := func(to vector, values arrow.Array, from int) error {
		copy(cells[T](to), arrow.GetValues[T](values.Data(), 1)[from:])
		return nil
	}
	get := func(to *column, from vector) error {
		copy(extend[T](to, from.rows), cells[T](from))
		return nil
	}
	return layout{id, put, get}
}

// DuckDB keeps a decimal in the narrowest integer that holds its precision.
func decimal(t sqltype.Type) layout {
	switch {
	case t.Precision <= 4:
		return narrowDecimal[int16](t.Precision)
	case t.Precision <= 9:
		return narrowDecimal[int32](t.Precision)
	case t.Precision <= 18:
		return narrowDecimal[int64](t.Precision)
	}
	return same[decimal128.Num](duckdb.TypeDecimal)
}

func narrowDecimal[T int16 | int32 | int64](precision int) layout {
	limit := int64(math.Pow10(precision))
	put := func(to vector, values arrow.Array, from int) error {
		wide, narrow := values.(*array.Decimal128).Values()[from:], cells[T](to)
		for row := range narrow {
			n := int64(wide[row].LowBits())
			if (wide[row].HighBits() != n>>63 || n >= limit || n <= -limit) && !to.isNull(row) {
				return refusal.Mistake(refusal.NumericValueOutOfRange, "numeric field overflow")
			}
			narrow[row] = T(n)
		}
		return nil
	}
	get := func(to *column, from vector) error {
		wide := extend[decimal128.Num](to, from.rows)
		for row, n := range cells[T](from) {
			wide[row] = decimal128.New(int64(n)>>63, uint64(n))
		}
		return nil
	}
	return layout{duckdb.TypeDecimal, put, get}
}

func putBool(to vector, values arrow.Array, from int) error {
	bits, bools := values.(*array.Boolean), cells[bool](to)
	for row := range bools {
		bools[row] = bits.Value(from + row)
	}
	return nil
}

func getBool(to *column, from vector) error {
	to.data = growBitmap(to.data, to.rows+from.rows)
	for row, value := range cells[byte](from) {
		bitutil.SetBitTo(to.data, to.rows+row, value != 0)
	}
	return nil
}

// putText checks the encoding, which DuckDB's string functions take on trust.
func putText(to vector, values arrow.Array, from int) error {
	strings := values.(*array.String)
	offsets, data := strings.ValueOffsets()[from:], strings.ValueBytes()
	first := strings.ValueOffsets()[0]
	valid := utf8.Valid(data[offsets[0]-first : offsets[to.rows]-first])
	for row, texts := 0, cells[text](to); row < len(texts); row++ {
		value := data[offsets[row]-first : offsets[row+1]-first]
		valid = valid && (len(value) == 0 || utf8.RuneStart(value[0]))
		texts[row].borrow(value)
	}
	if !valid {
		return refusal.Mistake(refusal.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8"`)
	}
	return nil
}

func getText(to *column, from vector) error {
	if to.rows == 0 {
		to.offsets = append(to.offsets, 0)
	}
	for row, texts := 0, cells[text](from); row < len(texts); row++ {
		if !from.isNull(row) {
			to.data = append(to.data, texts[row].bytes()...)
		}
		if len(to.data) > math.MaxInt32 {
			return OutOfMemory()
		}
		to.offsets = append(to.offsets, int32(len(to.data)))
	}
	return nil
}

func putUUID(to vector, values arrow.Array, from int) error {
	uuids, numbers := values.(*array.FixedSizeBinary), cells[hugeint](to)
	for row := range numbers {
		uuid := uuids.Value(from + row)
		numbers[row] = hugeint{high: binary.BigEndian.Uint64(uuid) ^ uuidSignBit, low: binary.BigEndian.Uint64(uuid[8:])}
	}
	return nil
}

func getUUID(to *column, from vector) error {
	for _, number := range cells[hugeint](from) {
		to.data = binary.BigEndian.AppendUint64(to.data, number.high^uuidSignBit)
		to.data = binary.BigEndian.AppendUint64(to.data, number.low)
	}
	return nil
}

const nanosPerMicro = 1000

func putInterval(to vector, values arrow.Array, from int) error {
	spans, intervals := values.(*array.MonthDayNanoInterval), cells[interval](to)
	for row := range intervals {
		span := spans.Value(from + row)
		intervals[row] = interval{span.Months, span.Days, span.Nanoseconds / nanosPerMicro}
	}
	return nil
}

func getInterval(to *column, from vector) error {
	const limit = math.MaxInt64 / nanosPerMicro
	spans := extend[arrow.MonthDayNanoInterval](to, from.rows)
	for row, value := range cells[interval](from) {
		if (value.micros > limit || value.micros < -limit) && !from.isNull(row) {
			return refusal.Mistake(refusal.DatetimeFieldOverflow, "interval out of range")
		}
		spans[row] = arrow.MonthDayNanoInterval{Months: value.months, Days: value.days, Nanoseconds: value.micros * nanosPerMicro}
	}
	return nil
}
