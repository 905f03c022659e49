package scalar

import (
	"math"
	"strconv"

	"github.com/cockroachdb/apd/v3"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// wide holds the product of any two numerics, and rounds halves away from zero.
var wide = apd.Context{Precision: 4 * sqltype.MaxPrecision, MaxExponent: apd.MaxExponent, MinExponent: apd.MinExponent, Rounding: apd.RoundHalfUp, Traps: apd.DefaultTraps}

// decimal reads a number that DuckDB or strconv has written.
func decimal(text string) *apd.Decimal {
	d, _, _ := apd.NewFromString(text)
	return d
}

func rounded(d *apd.Decimal, scale int) (string, error) {
	if _, err := wide.Quantize(d, d, int32(-scale)); err != nil || d.NumDigits() > sqltype.MaxPrecision {
		return "", refusal.Mistake(refusal.NumericValueOutOfRange, "numeric field overflow")
	}
	d.Negative = d.Negative && !d.IsZero()
	return d.Text('f'), nil
}

// product takes two numerics and the scale of the result.
func product(args []string) (string, error) {
	var result apd.Decimal
	if _, err := wide.Mul(&result, decimal(args[0]), decimal(args[1])); err != nil {
		return "", err
	}
	return rounded(&result, number(args[2]))
}

// quotient takes two numerics and the scale of the result. It first rounds where PostgreSQL does, so
// that it gives the digits that a leg on PostgreSQL would.
func quotient(args []string) (string, error) {
	top, bottom := decimal(args[0]), decimal(args[1])
	if bottom.IsZero() {
		return "", refusal.Mistake(refusal.DivisionByZero, "division by zero")
	}
	scale := quotientScale(top, bottom)
	var whole, rest, ten apd.BigInt
	ten.Exp(apd.NewBigInt(10), apd.NewBigInt(int64(scale+top.Exponent-bottom.Exponent)), nil)
	whole.QuoRem(ten.Mul(&ten, &top.Coeff), &bottom.Coeff, &rest)
	if rest.Lsh(&rest, 1).Cmp(&bottom.Coeff) >= 0 {
		whole.Add(&whole, apd.NewBigInt(1))
	}
	result := apd.NewWithBigInt(&whole, -scale)
	result.Negative = top.Negative != bottom.Negative
	return rounded(result, number(args[2]))
}

// quotientScale gives at least 16 significant digits. PostgreSQL estimates them in groups of four.
func quotientScale(top, bottom *apd.Decimal) int32 {
	topPlace, topGroup := leadingGroup(top)
	bottomPlace, bottomGroup := leadingGroup(bottom)
	place := topPlace - bottomPlace
	if topGroup <= bottomGroup {
		place--
	}
	return max(16-4*place, -top.Exponent, -bottom.Exponent, 0)
}

// leadingGroup returns the first digit of d in base 10,000, and its place.
func leadingGroup(d *apd.Decimal) (place int32, group int) {
	if d.IsZero() {
		return 0, 0
	}
	digits := d.Coeff.String()
	power := int32(len(digits)) - 1 + d.Exponent
	return power >> 2, number((digits + "000")[:power&3+1])
}

// floatDigits takes a float, how many of its digits count, and the scale of the numeric that it becomes.
func floatDigits(args []string) (string, error) {
	f, _ := strconv.ParseFloat(args[0], 64)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return "", refusal.Mistake(refusal.NumericValueOutOfRange, "cannot convert NaN or infinity to numeric")
	}
	return rounded(decimal(strconv.FormatFloat(f, 'e', number(args[1])-1, 64)), number(args[2]))
}
