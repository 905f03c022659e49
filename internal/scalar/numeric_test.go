package scalar_test

import (
	"testing"

	"pgregory.net/rapid"
)

// numeral favours the digits at which rounding, and PostgreSQL's count of digits in groups of four, change.
func numeral(r *rapid.T) string {
	const digits = "0¦0¦1¦3¦5¦7¦9¦9999¦0000"
	return pick(r, "¦-") + "0" + join(r, 4, digits) + pick(r, "¦."+pick(r, digits)+join(r, 3, digits))
}

func TestQuotientIsPostgres(t *testing.T) {
	check(t, func(r *rapid.T, o *oracle) {
		top, bottom := numeral(r), numeral(r)
		got, err := call("pg_numeric_quotient", top, bottom, "20")
		o.confirm(r, got, err, "($1::numeric / $2::numeric)::numeric(38, 20)", top, bottom)
	})
}

func TestRoundedProductIsPostgres(t *testing.T) {
	check(t, func(r *rapid.T, o *oracle) {
		o.agree(r, "($1::numeric * $2::numeric)::numeric(38, 20)", "pg_numeric_product", numeral(r), numeral(r), "20")
	})
}

func TestDigitsOfAFloatArePostgres(t *testing.T) {
	check(t, func(r *rapid.T, o *oracle) {
		o.agree(r, "$1::float8::numeric(38, 4)", "pg_float_digits", numeral(r), "15", "4")
	})
}
