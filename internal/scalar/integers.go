package scalar

import (
	"math"
	"math/big"
	"strconv"

	"github.com/cockroachdb/apd/v3"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

var errNumberRange = refusal.Mistake(refusal.NumericValueOutOfRange, "value out of range")

// float reads a number that DuckDB has written.
func float(arg string) float64 {
	f, _ := strconv.ParseFloat(arg, 64)
	return f
}

func bitsOf(typeName string) int {
	t, _ := sqltype.Named(typeName)
	return 8 * int(t.Size())
}

// toHex takes an integer and its type.
func toHex(args []string) (string, error) {
	unused := 64 - bitsOf(args[1])
	return strconv.FormatUint(uint64(number(args[0]))<<unused>>unused, 16), nil
}

// shift takes an integer, a count and the integer's type. As in the processors that PostgreSQL runs on,
// the count wraps at 32 or 64, and bits that leave the type are lost.
func shift(move func(n int64, by int) int64) func([]string) (string, error) {
	return func(args []string) (string, error) {
		bits := bitsOf(args[2])
		moved := move(int64(number(args[0])), number(args[1])&(max(bits, 32)-1))
		return strconv.FormatInt(moved<<(64-bits)>>(64-bits), 10), nil
	}
}

func wholeQuotient(args []string) (string, error) {
	var result apd.Decimal
	if _, err := wide.QuoInteger(&result, decimal(args[0]), decimal(args[1])); err != nil {
		return "", errZeroDivisor
	}
	return rounded(&result, 0)
}

// widthBucket takes a number, two bounds, a count of buckets and the number's type.
func widthBucket(args []string) (string, error) {
	x, from, to, count := float(args[0]), float(args[1]), float(args[2]), int64(number(args[3]))
	if count <= 0 || from == to || math.IsNaN(max(x, from, to)) || math.IsInf(from, 0) || math.IsInf(to, 0) {
		return "", refusal.Mistake(refusal.InvalidArgumentForBucket, "width_bucket needs a number, two different finite bounds and a positive count")
	}
	if args[4] == sqltype.Numeric.InternalName() {
		return exactBucket(args[:3], count), nil
	}
	bucket := count
	switch {
	case x != from && (x < from) == (from < to):
		bucket = -1
	case x != to && (x < to) == (from < to):
		bucket = min(int64(float64(count)*((x/2-from/2)/(to/2-from/2))), count-1) // halved, the differences cannot overflow
	}
	return strconv.FormatInt(bucket+1, 10), nil
}

func exactBucket(args []string, count int64) string {
	var x, from, to big.Rat
	x.SetString(args[0])
	from.SetString(args[1])
	to.SetString(args[2])
	share := x.Quo(x.Sub(&x, &from), to.Sub(&to, &from))
	switch {
	case share.Sign() < 0:
		return "0"
	case share.Cmp(big.NewRat(1, 1)) > 0:
		share.SetInt64(1)
	}
	share.Mul(share, big.NewRat(count, 1))
	return strconv.FormatInt(new(big.Int).Quo(share.Num(), share.Denom()).Int64()+1, 10)
}
