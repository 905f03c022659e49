package pgvalue

import (
	"bytes"
	"errors"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// Float returns a value of a float kind.
func Float(kind sqltype.Kind, f float64) Value {
	if kind == sqltype.Float4 {
		f = float64(float32(f))
	}
	return Value{Type: sqltype.Of(kind), Text: string(AppendFloat(nil, kind, f))}
}

var nonZeroDigits = regexp.MustCompile(`^[-+]?[0.]*[1-9]`)

func parseFloat(kind sqltype.Kind, text string) (Value, error) {
	word := fold(text)
	f, err := strconv.ParseFloat(word, bitSize(kind))
	switch {
	case errors.Is(err, strconv.ErrSyntax), strings.ContainsAny(word, "_x"):
		return Value{}, invalidSyntax(kind, text)
	case err != nil, f == 0 && nonZeroDigits.MatchString(word):
		return Value{}, refusal.Mistake(refusal.NumericValueOutOfRange, `"%s" is out of range for type %s`, text, kind)
	}
	return Float(kind, f), nil
}

// AppendFloat writes the shortest text that reads back as f, in PostgreSQL's notation.
func AppendFloat(dst []byte, kind sqltype.Kind, f float64) []byte {
	size, mantissaBits, smallest, largest := 64, 53, 1e-4, 1e15
	if kind == sqltype.Float4 {
		size, mantissaBits, smallest, largest = 32, 24, float64(float32(1e-4)), 1e6
	}
	switch abs := math.Abs(f); {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case abs == 0, abs >= smallest && abs < largest:
		return strconv.AppendFloat(dst, f, 'f', -1, size)
	}
	// Go's shortest text may lie exactly halfway to the next float. PostgreSQL's never does: 1e23
	// is 9.999999999999999e+22.
	for decimals := -1; ; {
		out := strconv.AppendFloat(dst, f, 'e', decimals, size)
		digits, count, exponent := scientific(out[len(dst):])
		if !halfway(digits, exponent, f, mantissaBits) {
			return out
		}
		decimals = count
	}
}

// scientific reads d.ddde±xx as count digits times ten to the exponent.
func scientific(text []byte) (digits uint64, count, exponent int) {
	mantissa, power, _ := bytes.Cut(text, []byte("e"))
	for _, c := range mantissa {
		if c >= '0' {
			digits, count = digits*10+uint64(c-'0'), count+1
		}
	}
	return digits, count, atoi(string(power)) - count + 1
}

// halfway reports whether digits × 10^exponent is the midpoint between f and a neighbour. That is
// an odd number times a power of two, so both factors must match.
func halfway(digits uint64, exponent int, f float64, mantissaBits int) bool {
	fraction, power := math.Frexp(math.Abs(f))
	twice := uint64(math.Ldexp(fraction, mantissaBits+1))
	twos := bits.TrailingZeros64(digits)
	if exponent < 0 || exponent+twos != power-mantissaBits-1 {
		return false
	}
	odd := digits >> twos
	for ; exponent > 0 && odd <= twice; exponent-- {
		odd *= 5
	}
	return exponent == 0 && (odd == twice-1 || odd == twice+1)
}
