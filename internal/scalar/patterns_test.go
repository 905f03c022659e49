package scalar_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
)

func drawTimestamp(r *rapid.T) string {
	year := rapid.OneOf(rapid.IntRange(1990, 2030), rapid.IntRange(2, 9999)).Draw(r, "year")
	second, micro := rapid.IntRange(0, 86399).Draw(r, "second"), rapid.IntRange(0, 999999).Draw(r, "micro")
	day := rapid.IntRange(1, 365).Draw(r, "day")
	return time.Date(year, 1, day, 0, 0, second*7919%86400, micro*7919%1e6*1000, time.UTC).Format("2006-01-02 15:04:05.999999")
}

func drawInterval(r *rapid.T) string {
	micros := rapid.Int64Range(-1e6, 1e6).Draw(r, "micros") * rapid.SampledFrom([]int64{1, 1e6, 3600e6 / 100, 1234567}).Draw(r, "unit")
	return pgvalue.Interval(rapid.Int32Range(-30000, 30000).Draw(r, "months"), rapid.Int32Range(-400, 400).Draw(r, "days"), micros).Text
}

const (
	clockWords = `HH¦HH12¦hh24¦MI¦SS¦SSSS¦sssss¦MS¦US¦FF1¦ff4¦AM¦p.m.¦DD¦DDD¦MM¦YYYY¦YYY¦yy¦Y,YYY¦FM¦TH¦th¦ ¦:¦"¦\¦é¦FX`
	dateWords  = `Y¦Month¦MONTH¦mon¦Mon¦Day¦DY¦dy¦Dy¦D¦d¦ID¦IDDD¦IW¦IYYY¦IY¦I¦W¦WW¦Q¦CC¦J¦RM¦rm¦AD¦b.c.¦TZ¦tz¦TZH¦TZM¦OF¦of¦TM¦fm¦SP¦Mm`
)

func TestTimesAreWrittenAsInPostgreSQL(t *testing.T) {
	check(t, func(r *rapid.T, o *oracle) {
		o.agree(r, "to_char($1::timestamp, $2)", "pg_time_to_char", drawTimestamp(r), join(r, 8, clockWords+"¦"+dateWords), "timestamp", "UTC")
		o.agree(r, "to_char($1::interval, $2)", "pg_time_to_char", drawInterval(r), strings.ReplaceAll(join(r, 6, clockWords), "DD", "-DD-"), "interval", "UTC")
	})
}

func TestTimesAreReadAsInPostgreSQL(t *testing.T) {
	const fields = `MM¦DD¦MM¦DD¦Mon¦Month¦FMDD¦DDth¦DDD¦WW¦Dy¦D¦Q¦HH24¦HH12¦MI¦SS¦MS¦US¦FF2¦AM¦a.m.¦IW¦ID¦IDDD¦TZH¦TZM¦OF`
	check(t, func(r *rapid.T, o *oracle) {
		var pattern, text string
		at := drawTimestamp(r)
		for i := range rapid.IntRange(1, 6).Draw(r, "fields") {
			field, separator := pick(r, fields), pick(r, `-¦ ¦¦:¦, ¦"T"¦.¦0`)
			if i == 0 {
				field = pick(r, "YYYY¦YYYY¦YY¦IYYY¦YYY")
			}
			written, _ := call("pg_time_to_char", at, pick(r, "¦¦FM")+field+separator, "timestamptz", "America/St_Johns")
			pattern, text = pattern+field+separator, text+written
			if rapid.IntRange(0, 9).Draw(r, "noise") == 5 {
				text += pick(r, " ¦  ¦-¦7¦x¦+¦é")
			}
		}
		o.agree(r, "to_timestamp($1, $2)", "pg_to_timestamp", text, pattern, "UTC")
		o.agree(r, "to_date($1, $2)", "pg_to_date", text, pattern)
	})
}

func TestNumbersAreWrittenAsInPostgreSQL(t *testing.T) {
	const signs = `¦¦¦S¦MI¦PL¦SG¦PR¦$¦ ¦"%"¦fm`
	check(t, func(r *rapid.T, o *oracle) {
		pattern := pick(r, "¦FM") + pick(r, signs) + join(r, 7, "9¦9¦999¦0¦,¦G") + pick(r, ".9¦D0¦.¦") + join(r, 5, "9¦0¦999") + pick(r, signs)
		number := fmt.Sprintf("%s0%s.%s0", pick(r, "¦-"), join(r, 6, "0¦1¦9¦45"), join(r, 5, "0¦5¦9¦4"))
		for _, kind := range []string{"numeric", "float8", "float4"} {
			o.agree(r, "to_char($1::"+kind+", $2)", "pg_number_to_char", number, pattern, kind)
		}
	})
}

func TestArithmeticIsPostgreSQLs(t *testing.T) {
	check(t, func(r *rapid.T, o *oracle) {
		ofIntervals := func(sql, name string, args ...string) {
			got, err := call(name, args...)
			if err == nil {
				got, err = call("pg_output", got, "interval", "UTC")
			}
			o.confirm(r, got, err, sql, args...)
		}
		span, at, origin := drawInterval(r), drawTimestamp(r), drawTimestamp(r)
		number := func() string { return fmt.Sprint(float64(rapid.IntRange(-90, 90).Draw(r, "tenths")) / 10) }
		ofIntervals("justify_days($1)", "pg_justify_days", span)
		ofIntervals("justify_hours($1)", "pg_justify_hours", span)
		ofIntervals("justify_interval($1)", "pg_justify_interval", span)
		ofIntervals("$1::interval / $2::float8", "pg_interval_div", span, number())
		ofIntervals("age($1::timestamp, $2::timestamp)", "pg_age", at, origin)
		o.agree(r, "date_bin($1, $2::timestamp, $3::timestamp)", "pg_date_bin", pick(r, "7 min¦1.5 sec¦1 day -1 hour¦0¦1 mon"), "2020"+at[4:], origin)
		o.agree(r, "div($1, $2)::text", "pg_div", "9"+pick(r, "0¦1.5"), number())
		for _, kind := range []string{"numeric", "float8"} {
			o.agree(r, "width_bucket($1::"+kind+", $2, $3, $4)", "pg_width_bucket", number(), number(), number(), pick(r, "10¦3¦7¦0"), kind)
		}
	})
}
