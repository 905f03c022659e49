package scalar

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// Functions is what every worker registers.
var Functions = []Function{
	{"pg_input", 4, input},
	{"pg_output", 3, output},
	{"pg_float_digits", 3, floatDigits},
	{"pg_numeric_quotient", 3, quotient},
	{"pg_numeric_product", 3, product},
	{"pg_power", 2, power},
	{"pg_exp", 1, exponential},
	{"pg_upper", 1, func(args []string) (string, error) { return strings.ToUpper(args[0]), nil }},
	{"pg_substring2", 2, substring},
	{"pg_substring3", 3, substring},
	{"pg_split_part", 3, splitPart},
	{"pg_like_escape", 2, likeEscape},
	{"pg_number_to_char", 3, numberToChar},
	{"pg_time_to_char", 4, timeToChar},
	{"pg_to_date", 2, toDate},
	{"pg_to_timestamp", 3, toTimestamp},
	{"pg_regexp_like", 3, regexpLike},
	{"pg_regexp_count", 4, regexpCount},
	{"pg_regexp_match", 3, regexpMatch},
	{"pg_regexp_substr", 6, regexpSubstr},
	{"pg_regexp_replace", 6, regexpReplace},
	{"pg_regexp_part", 2, regexpPart},
	{"pg_similar_to_escape", 2, similarToEscape},
	{"pg_initcap", 1, ofText(initcap)},
	{"pg_reverse", 1, ofText(reverse)},
	{"pg_quote_ident", 1, ofText(QuoteIdent)},
	{"pg_quote_literal", 1, ofText(quoteLiteral)},
	{"pg_chr", 1, chr},
	{"pg_format", 2, format},
	{"pg_to_hex", 2, toHex},
	{"pg_shift_left", 3, shift(func(n int64, by int) int64 { return n << by })},
	{"pg_shift_right", 3, shift(func(n int64, by int) int64 { return n >> by })},
	{"pg_div", 2, wholeQuotient},
	{"pg_width_bucket", 5, widthBucket},
	{"pg_age", 2, age},
	{"pg_date_bin", 3, dateBin},
	{"pg_make_timestamp", 6, makeTimestamp},
	{"pg_make_interval", 7, makeInterval},
	{"pg_interval_div", 2, divideInterval},
	{"pg_justify_days", 1, ofSpan(justifyDays)},
	{"pg_justify_hours", 1, ofSpan(justifyHours)},
	{"pg_justify_interval", 1, ofSpan(justifyInterval)},
	{"pg_make_date", 3, makeDate},
	{"pg_array", 2, arrayOfItems},
	{"pg_array_items", 1, itemsOfArray},
	{"pg_array_input", 3, arrayInput},
	{"pg_array_output", 3, arrayOutput},
	{"pg_array_to_string", 2, arrayToString},
	{"pg_string_to_array", 2, stringToArray},
	{"pg_parse_ident", 1, parseIdent},
	{"pg_infinite_difference", 2, func([]string) (string, error) {
		return "", refusal.Mistake(refusal.DatetimeFieldOverflow, "cannot subtract infinite dates")
	}},
	{"pg_infinite_field", 1, func([]string) (string, error) {
		return "", refusal.Mistake(refusal.NumericValueOutOfRange, "this field of an infinite date is out of range")
	}},
}

// number reads an integer argument, which DuckDB has written.
func number(arg string) int {
	n, _ := strconv.Atoi(arg)
	return n
}

func parse(text, kind, zone string) (pgvalue.Value, pgvalue.Zone, error) {
	k, _ := sqltype.FromInternalName(kind)
	z, err := pgvalue.ParseZone(zone)
	if err != nil {
		return pgvalue.Value{}, z, err
	}
	v, err := pgvalue.Parse(sqltype.Of(k), text, pgvalue.Clock{Zone: z, Now: time.Now()})
	return v, z, err
}

// input takes a text, a type, a time zone and a scale, and returns a spelling that DuckDB reads right.
func input(args []string) (string, error) {
	v, _, err := parse(args[0], args[1], args[2])
	if err == nil && v.Type.Kind == sqltype.Numeric {
		return rounded(decimal(v.Text), number(args[3]))
	}
	return v.Text, err
}

// output takes DuckDB's spelling of a value, its type and a time zone, and returns PostgreSQL's.
func output(args []string) (string, error) {
	v, zone, err := parse(args[0], args[1], args[2])
	return v.Format(zone), err
}

func power(args []string) (string, error) {
	x, _ := strconv.ParseFloat(args[0], 64)
	y, _ := strconv.ParseFloat(args[1], 64)
	result, finite := math.Pow(x, y), !math.IsInf(x+y, 0) && !math.IsNaN(x+y)
	switch {
	case x == 0 && y < 0 || x < 0 && y != math.Floor(y) && !math.IsNaN(y):
		return "", refusal.Mistake(refusal.InvalidArgumentForPower, "this power is undefined")
	case finite && (math.IsInf(result, 0) || result == 0 && x != 0):
		return "", refusal.Mistake(refusal.NumericValueOutOfRange, "value out of range")
	}
	return pgvalue.Float(sqltype.Float8, result).Text, nil
}

// exponential fails where DuckDB's own would give infinity or zero.
func exponential(args []string) (string, error) {
	x, _ := strconv.ParseFloat(args[0], 64)
	result := math.Exp(x)
	if !math.IsInf(x, 0) && (math.IsInf(result, 0) || result == 0) {
		return "", refusal.Mistake(refusal.NumericValueOutOfRange, "value out of range")
	}
	return pgvalue.Float(sqltype.Float8, result).Text, nil
}

func makeDate(args []string) (string, error) {
	year, month, day := number(args[0]), number(args[1]), number(args[2])
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year < 1 || t.Year() != year || int(t.Month()) != month || t.Day() != day {
		return "", refusal.Mistake(refusal.DatetimeFieldOverflow, "date field value out of range: %d-%02d-%02d", year, month, day)
	}
	return pgvalue.Time(sqltype.Date, t).Text, nil
}
