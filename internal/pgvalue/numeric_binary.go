package pgvalue

import (
	"encoding/binary"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// On the wire a numeric is four 16-bit fields (count, weight, sign, scale) and then count groups of
// four decimal digits. The first group is worth 10000^weight, and neither end has a zero group.
const (
	numericHeader = 8
	groupDigits   = 4
	groupBase     = 10000
	signPositive  = 0x0000
	signNegative  = 0x4000
)

// AppendNumericBinary writes n × 10^-scale with the same bytes as PostgreSQL.
func AppendNumericBinary(dst []byte, n decimal128.Num, scale int) []byte {
	var groups [11]uint16 // the least significant first
	count, rest := 0, absolute(n)
	var group uint64
	if partial := scale % groupDigits; partial > 0 && n.Sign() != 0 {
		rest, group = rest.divide(powersOfTen[partial].lo)
		groups[0], count = uint16(group*powersOfTen[groupDigits-partial].lo), 1
	}
	for ; rest != (uint128{}); count++ {
		rest, group = rest.divide(groupBase)
		groups[count] = uint16(group)
	}
	weight, last, sign := 0, 0, signPositive
	if count > 0 {
		weight = count - 1 - (scale+groupDigits-1)/groupDigits
		for groups[last] == 0 {
			last++
		}
	}
	if n.Sign() < 0 {
		sign = signNegative
	}
	for _, field := range [...]int{count - last, weight, sign, scale} {
		dst = binary.BigEndian.AppendUint16(dst, uint16(field))
	}
	for i := count - 1; i >= last; i-- {
		dst = binary.BigEndian.AppendUint16(dst, groups[i])
	}
	return dst
}

// ReadNumeric reads a binary numeric as a multiple of 10^-scale. It never rounds: a value that does
// not fit is an error. This runs for every numeric of every leg.
func ReadNumeric(data []byte, precision, scale int) (decimal128.Num, error) {
	if len(data) < numericHeader || len(data) != numericHeader+2*int(binary.BigEndian.Uint16(data)) {
		return decimal128.Num{}, errBinary
	}
	weight, sign := int(int16(binary.BigEndian.Uint16(data[2:]))), binary.BigEndian.Uint16(data[4:])
	if sign&^signNegative != 0 {
		return decimal128.Num{}, errNotFinite
	}
	// places counts the digits still to be read, down to the last decimal.
	var u uint128
	groups, places := data[numericHeader:], groupDigits*(weight+1)+scale
	if places > precision && !fits(groups, places-precision) {
		return decimal128.Num{}, overflow(precision, scale)
	}
	for ; len(groups) >= 2; groups = groups[2:] {
		group := binary.BigEndian.Uint16(groups)
		switch {
		case group >= groupBase:
			return decimal128.Num{}, errBinary
		case places >= groupDigits:
			u, places = u.mulAdd(groupBase, uint64(group)), places-groupDigits
		default:
			kept, dropped := splitGroup(group, places)
			if dropped != 0 {
				return decimal128.Num{}, tooManyDecimals(precision, scale)
			}
			u, places = u.mulAdd(powersOfTen[max(places, 0)].lo, uint64(kept)), 0
		}
	}
	for ; places > 0 && u != (uint128{}); places -= uint64Digits {
		u = u.mulAdd(powersOfTen[min(places, uint64Digits)].lo, 0)
	}
	n := decimal128.New(int64(u.hi), u.lo)
	if sign == signNegative {
		n = n.Negate()
	}
	return n, nil
}

// fits reports whether the first excess digits of the groups are all zero.
func fits(groups []byte, excess int) bool {
	for ; excess > 0 && len(groups) >= 2; groups, excess = groups[2:], excess-groupDigits {
		if uint64(binary.BigEndian.Uint16(groups)) >= powersOfTen[max(groupDigits-excess, 0)].lo {
			return false
		}
	}
	return true
}

// splitGroup cuts a group after its first digits. Constant divisors compile to multiplications.
func splitGroup(group uint16, digits int) (kept, dropped uint16) {
	switch digits {
	case 1:
		return group / 1000, group % 1000
	case 2:
		return group / 100, group % 100
	case 3:
		return group / 10, group % 10
	}
	return 0, group
}

func overflow(precision, scale int) error {
	return refusal.Mistake(refusal.NumericValueOutOfRange, "numeric field overflow").
		WithHint("A value has more digits than %s holds.", sqltype.Decimal(precision, scale))
}

func tooManyDecimals(precision, scale int) error {
	return refusal.New(refusal.SourceMismatch, "a value has more decimals than its declared type, %s", sqltype.Decimal(precision, scale)).
		WithHint("Ask the operator to declare the column with a larger scale in the catalog.")
}

// decodeNumeric reads a parameter, whose type is its own.
func decodeNumeric(data []byte) (Value, error) {
	if len(data) < numericHeader {
		return Value{}, errBinary
	}
	scale := int(binary.BigEndian.Uint16(data[6:]))
	if scale > sqltype.MaxPrecision {
		return Value{}, errTooManyDigits
	}
	n, err := ReadNumeric(data, sqltype.MaxPrecision, scale)
	switch {
	case err == nil:
		return Numeric(sqltype.Decimal(len(absolute(n).appendDigits(nil)), scale), n), nil
	case refusal.From(err).Name == refusal.SourceMismatch:
		return Value{}, errBinary // its digits contradict its own scale
	}
	return Value{}, err
}
