package pgvalue

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// Numeric returns the value n × 10^-t.Scale.
func Numeric(t sqltype.Type, n decimal128.Num) Value {
	return Value{Type: t, Text: string(AppendNumeric(nil, n, t.Scale))}
}

// AppendNumeric writes n × 10^-scale as text.
func AppendNumeric(dst []byte, n decimal128.Num, scale int) []byte {
	if n.Sign() < 0 {
		dst = append(dst, '-')
	}
	var buf [40]byte
	digits := absolute(n).appendDigits(buf[:0])
	whole := max(len(digits)-scale, 0)
	if dst = append(dst, digits[:whole]...); whole == 0 {
		dst = append(dst, '0')
	}
	if scale == 0 {
		return dst
	}
	dst = append(dst, '.')
	for range scale - len(digits) {
		dst = append(dst, '0')
	}
	return append(dst, digits[whole:]...)
}

var (
	numericSyntax = regexp.MustCompile(`^([-+]?)(` + digitsPattern + `)?(?:\.(` + digitsPattern + `)?)?(?:e([-+]?` + digitsPattern + `))?$`)
	notFinite     = regexp.MustCompile(`^(?:nan|[-+]?inf(?:inity)?)$`)
)

func parseNumeric(text string) (Value, error) {
	word := fold(text)
	if notFinite.MatchString(word) {
		return Value{}, errNotFinite
	}
	if prefixedInteger.MatchString(word) {
		n, _ := new(big.Int).SetString(word, 0)
		if n.BitLen() > 128 {
			return Value{}, errTooManyDigits
		}
		word = n.String()
	}
	if !numericSyntax.MatchString(word) {
		return Value{}, invalidSyntax(sqltype.Numeric, text)
	}
	m := numericSyntax.FindStringSubmatch(strings.ReplaceAll(word, "_", ""))
	sign, whole, decimals, exponent := m[1], m[2], m[3], atoi(m[4])
	if whole+decimals == "" {
		return Value{}, invalidSyntax(sqltype.Numeric, text)
	}
	return tightNumeric(sign, whole+decimals, len(decimals)-exponent)
}

// tightNumeric returns digits × 10^-scale, in the narrowest type that keeps every decimal.
func tightNumeric(sign, digits string, scale int) (Value, error) {
	digits = strings.TrimLeft(digits, "0")
	if scale < 0 && digits != "" {
		digits += strings.Repeat("0", min(-scale, sqltype.MaxPrecision))
	}
	if max(len(digits), scale) > sqltype.MaxPrecision {
		return Value{}, errTooManyDigits
	}
	return Numeric(sqltype.Decimal(len(digits), max(scale, 0)), unscaled(sign+"0"+digits)), nil
}

// unscaled reads a numeric's canonical text without its point.
func unscaled(text string) decimal128.Num {
	text = strings.Replace(text, ".", "", 1)
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return decimal128.FromI64(n)
	}
	n, _ := new(big.Int).SetString(text, 10)
	return decimal128.FromBigInt(n)
}

var (
	errNotFinite = refusal.Mistake(refusal.NumericValueOutOfRange, "a numeric cannot be NaN or infinite").
			WithHint("Use double precision for such values.")
	errTooManyDigits = refusal.Mistake(refusal.NumericValueOutOfRange, "value overflows numeric format").
				WithHint("A numeric holds at most %d digits.", sqltype.MaxPrecision)
)
