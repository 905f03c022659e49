package pgvalue

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

var errBinary = refusal.Mistake(refusal.InvalidBinary, "incorrect binary data format")

// DecodeBinary reads a parameter in the wire's binary format, within the same limits as Parse.
func DecodeBinary(t sqltype.Type, data []byte) (Value, error) {
	if t.Array {
		return decodeArray(t.Element(), data)
	}
	if t.Face != sqltype.Plain {
		return decodeFace(t.Face, data)
	}
	if size := int(t.Size()); size > 0 && len(data) != size {
		return Value{}, errBinary
	}
	switch t.Kind {
	case sqltype.Bool:
		return Bool(data[0] != 0), nil
	case sqltype.Int2, sqltype.Int4, sqltype.Int8:
		return Int(t.Kind, readInt(data)), nil
	case sqltype.Numeric:
		return decodeNumeric(data)
	case sqltype.Float4:
		return Float(t.Kind, float64(math.Float32frombits(binary.BigEndian.Uint32(data)))), nil
	case sqltype.Float8:
		return Float(t.Kind, math.Float64frombits(binary.BigEndian.Uint64(data))), nil
	case sqltype.UUID:
		return UUID(data), nil
	case sqltype.Date, sqltype.Timestamp, sqltype.Timestamptz:
		return decodeTime(t.Kind, readInt(data))
	case sqltype.Interval:
		return finiteInterval(ReadInterval(data))
	case sqltype.Unknown, sqltype.Varchar, sqltype.Text:
	}
	return Parse(t, string(data), Clock{})
}

// readInt reads a big-endian integer of any width.
func readInt(data []byte) int64 {
	n := int64(int8(data[0]))
	for _, b := range data[1:] {
		n = n<<8 | int64(b)
	}
	return n
}

func decodeTime(kind sqltype.Kind, wire int64) (Value, error) {
	micros, err := TimestampFromWire(wire)
	v := Timestamp(kind, micros)
	if kind == sqltype.Date {
		var days int32
		days, err = DateFromWire(int32(wire))
		v = Date(days)
	}
	if err != nil {
		return Value{}, err
	}
	if t, finite := v.Time(); finite && !inRange(t) {
		return Value{}, yearOutOfRange(kind, v.Text)
	}
	return v, nil
}

// ReadInterval reads the 16 bytes of a binary interval.
func ReadInterval(data []byte) (months, days int32, micros int64) {
	return int32(binary.BigEndian.Uint32(data[12:])), int32(binary.BigEndian.Uint32(data[8:])), int64(binary.BigEndian.Uint64(data))
}

// AppendIntervalBinary is the inverse of ReadInterval.
func AppendIntervalBinary(dst []byte, months, days int32, micros int64) []byte {
	dst = binary.BigEndian.AppendUint64(dst, uint64(micros))
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(dst, uint32(days)), uint32(months))
}

// Binary is the wire's binary format of a value. It is nil only for NULL.
func (v Value) Binary() []byte {
	switch {
	case v.Null:
		return nil
	case v.Type.Array:
		return v.arrayBinary()
	case v.Type.Face == sqltype.Char:
		return []byte{charByte(v.Text)}
	}
	switch v.Type.Kind {
	case sqltype.Bool:
		if v == Bool(true) {
			return []byte{1}
		}
		return []byte{0}
	case sqltype.Int2, sqltype.Int4, sqltype.Int8:
		n, _ := strconv.ParseInt(v.Text, 10, 64)
		return binary.BigEndian.AppendUint64(nil, uint64(n))[8-v.Type.Size():]
	case sqltype.Numeric:
		_, decimals, _ := strings.Cut(v.Text, ".")
		return AppendNumericBinary(nil, unscaled(v.Text), len(decimals))
	case sqltype.Float4:
		f, _ := strconv.ParseFloat(v.Text, 32)
		return binary.BigEndian.AppendUint32(nil, math.Float32bits(float32(f)))
	case sqltype.Float8:
		f, _ := strconv.ParseFloat(v.Text, 64)
		return binary.BigEndian.AppendUint64(nil, math.Float64bits(f))
	case sqltype.UUID:
		return uuidBytes(v.Text)
	case sqltype.Date:
		return binary.BigEndian.AppendUint32(nil, uint32(DateToWire(v.days())))
	case sqltype.Timestamp, sqltype.Timestamptz:
		return binary.BigEndian.AppendUint64(nil, uint64(TimestampToWire(v.micros())))
	case sqltype.Interval:
		months, days, micros := v.Interval()
		return AppendIntervalBinary(nil, months, days, micros)
	case sqltype.Unknown, sqltype.Varchar, sqltype.Text:
	}
	return append([]byte{}, v.Text...)
}

func (v Value) days() int32 {
	if t, finite := v.Time(); finite {
		return daysOf(t)
	}
	return int32(signOf(v.Text[:1])) * InfiniteDate
}

func (v Value) micros() int64 {
	if t, finite := v.Time(); finite {
		return t.UnixMicro()
	}
	return int64(signOf(v.Text[:1])) * InfiniteTimestamp
}
