package pgvalue

import (
	"math/bits"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// uint128 is a numeric's magnitude. Package decimal128 divides through math/big, which allocates.
type uint128 struct{ hi, lo uint64 }

// uint64Digits is how many decimal digits always fit a uint64.
const uint64Digits = 19

var powersOfTen = func() (powers [sqltype.MaxPrecision + 1]uint128) {
	powers[0].lo = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = powers[i-1].mulAdd(10, 0)
	}
	return powers
}()

func absolute(n decimal128.Num) uint128 {
	n = n.Abs()
	return uint128{uint64(n.HighBits()), n.LowBits()}
}

// mulAdd returns u×factor + addend, which must fit.
func (u uint128) mulAdd(factor, addend uint64) uint128 {
	hi, lo := bits.Mul64(u.lo, factor)
	lo, carry := bits.Add64(lo, addend, 0)
	return uint128{u.hi*factor + hi + carry, lo}
}

func (u uint128) divide(divisor uint64) (quotient uint128, remainder uint64) {
	if u.hi == 0 {
		return uint128{0, u.lo / divisor}, u.lo % divisor
	}
	lo, remainder := bits.Div64(u.hi%divisor, u.lo, divisor)
	return uint128{u.hi / divisor, lo}, remainder
}

// appendDigits writes a magnitude of at most 2^127.
func (u uint128) appendDigits(dst []byte) []byte {
	if u.hi == 0 {
		return strconv.AppendUint(dst, u.lo, 10)
	}
	high, low := u.divide(powersOfTen[uint64Digits].lo)
	return appendPadded(strconv.AppendUint(dst, high.lo, 10), low, uint64Digits)
}
