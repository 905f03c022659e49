package pgvalue_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

var integers = []string{
	"0", "-0", "+7", " 42\n", "007", "32767", "32768", "-32768", "2147483648", "-9223372036854775808", "9223372036854775808",
	"1_000", "1__0", "_1", "1_", "0x1F", "-0X_ff", "0o17", "0b101", "0b2", "0x", "", " ", "1.0", "1e3", "1 2", "--1", "٣",
}

var floats = []string{
	"0", "-0", "1.5", " .5 ", "5.", "1e3", "123456", "1234567", "1e14", "1e15", "0.0001", "0.00001", "1e23", "5e22", "33554450",
	"1e300", "1e400", "1e-400", "1e-45", "5e-324", "0e999", "0.1", "NaN", "nan", "inf", "-Infinity", "+INF", "", "1e", "1_0", "1,5", "infinit",
}

func TestParseAgreesWithPostgreSQL(t *testing.T) {
	o := newOracle(t, "UTC")
	for kind, texts := range map[sqltype.Kind][]string{
		sqltype.Bool: {"t", "TRUE", " tr ", "y", "yes", "on", "1", "f", "False", "n", "no", "of", "off", "0", "o", "", "2", "truee", "01"},
		sqltype.Int2: integers, sqltype.Int4: integers, sqltype.Int8: integers,
		sqltype.Float4: floats, sqltype.Float8: floats,
		sqltype.Numeric: slices.Concat(integers, []string{
			"1.50", "-0.00", ".5", "5.", "1e-3", "1.5E+2", "12.345e1", "0e10", "0.0001", "10000", "1_0.0_1e1_0", ".", "e3", "1e", "1._0",
			strings.Repeat("9", 38), "-0." + strings.Repeat("9", 38), "1e37", "1e-38", "18446744073709551616.5",
		}),
		sqltype.Text:    {"", " a ", "é\u200d\u202e", `'\`, "\uFFFD", "a\x00b", "a\xff"},
		sqltype.Varchar: {"a"},
		sqltype.UUID: {
			"A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11", "{a0eebc999c0b4ef8bb6d6bb9bd380a11}", "a0ee-bc99-9c0b-4ef8-bb6d-6bb9-bd38-0a11",
			"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a1", " a0eebc999c0b4ef8bb6d6bb9bd380a11", "{a0eebc999c0b4ef8bb6d6bb9bd380a11", "",
		},
		sqltype.Interval: {
			"1 day", "1 DAY", "-1 days", "+3 Mons", "1 year 2 months 3 days 4 hours 5 minutes 6 seconds", "1y2mon", "1d 2h", "1h30m", "90", "0",
			"1.5 years", "1.5 months", "-1.5 weeks", "0.1 days", ".5 h", "1.000001 s", "1.5 us", "2.5 ms", "3 microseconds", "2 decades",
			"1 century", "1 millennium", "@ 1 day 2 hours ago", "1 day ago", "- 1 day", "1 day, 2 hours", "-1 day +02:03", "1 mon -1 day 1 s",
			"04:05", "-04:05:06.789", "100:00:00", "1:30.5", "3 04:05:06", "-3 4:05", "1-2", "-1-2", "1-2 3 4:05:06", "1 day 5",
			"P1Y2M3DT4H5M6.5S", "P1W", "PT0S", "P-1.5D", "PT1M", "P0.5Y", "2562047788:00:54.775807", "-9223372036854775807 us",
			"", "P", "day", "ago", "1 fortnight", "1 quarter", "1 day 1 day", "1 2", "1:60", "1-12", "1 hour 02:00", "p1d",
			"2147483648 days", "178956971 years", "9223372036854775807 hours",
		},
	} {
		for _, text := range texts {
			o.agree(t, sqltype.Of(kind), text)
		}
	}
}

func TestParseTimesAgreesWithPostgreSQL(t *testing.T) {
	texts := []string{
		"1995-01-31", " 1995-1-3 ", "19950131", "950131", "1995/01/31", "1995.01.31", "01/31/1995", "1/2/03", "1-2-70", "12/31/69", "0099-01-02",
		"January 31, 1995", "jan 31 1995", "31 Jan 1995", "31-JAN-95", "1995-Jan-31", "Sept 5 2001", "Tue, 31 Jan 1995 08:00:00 GMT",
		"1995-01-31 08:00", "1995-01-31T08:00:00", "1995-01-31t08:00:00.25z", "19950131T080910", "19950131 080910.5", "1995-01-31 8:5:3",
		"1995-01-01 +00", "1995-01-01 -08", "1995-01-01+05:30", "1995-01-01T00:00:00.000+00:00", "1995-01-31 23:00-0800", "1995-01-31 01:00 +530",
		"1995-01-31 08:00:00+05:30:15", "1995-01-31 08:00 UTC", "1995-01-31 08:00 utc+3", "1995-07-31 08:00 PST", "1995-01-31 08:00 CST",
		"1995-07-31 08:00 europe/amsterdam", "1995-01-31 12:00 AM", "1995-01-31 12:30pm", "1995-01-31 1:30 PM EST", "1995-01-31 AD",
		"1995-01-31 24:00:00", "1995-01-31 23:59:60", "1995-01-31 23:59:59.9999999", "1995-01-31 00:00:00.0000005", "1969-12-31 23:59:59.5",
		"2024-03-10 02:30", "2024-11-03 01:30", "2024-03-10 03:00", "2024-11-03 02:00", "2024-04-07 01:45", "2024-10-06 02:15", "2100-03-14 02:30",
		"1800-01-01", "0001-01-02", "9999-12-31 23:59:59-08", "12345-01-01", "2000-02-29",
		"epoch", "infinity", "-Infinity", "+infinity", "now", "today", "Yesterday", "tomorrow", "today 08:00",
		"", "soon", "1995", "1995-01", "08:00", "1995-02-29", "1995-13-01", "31/01/1995", "0000-01-01", "1995-01-31 25:00", "1995-01-31 24:00:01",
		"1995-01-31 08:60", "1995-01-31 13:00 pm", "1995-01-31 08:00+16", "1995-01-31 08:00 Mars/Olympus", "1995-01-31 08:00 xyz", "1995-01-31; drop",
	}
	for _, zone := range []string{"UTC", "America/New_York", "Asia/Shanghai", "Australia/Lord_Howe", "GMT-05:30"} {
		o := newOracle(t, zone)
		for _, kind := range []sqltype.Kind{sqltype.Date, sqltype.Timestamp, sqltype.Timestamptz} {
			for _, text := range texts {
				o.agree(t, sqltype.Of(kind), text)
			}
		}
	}
}

func TestParseArraysAgreesWithPostgreSQL(t *testing.T) {
	o := newOracle(t, "Europe/Amsterdam")
	for kind, texts := range map[sqltype.Kind][]string{
		sqltype.Int4: {"{}", " { } ", "{1,2}", `{ 1 , "2" ,null}`, "{x}", "{1,}", "{,}", "{1", "1", "", "{1}x", `{"1"2}`},
		sqltype.Text: {
			`{a b, c ,"d "}`, `{"",NULL,"NULL",\NULL}`, `{"a,b","{}","q\"q","b\\s"}`, `{a\,b,c\ }`, `{a"b"}`, `{"a}`, `{a\`, "{é,\u00a0}",
		},
		sqltype.Bool:        {"{yes,f}"},
		sqltype.Numeric:     {"{1.50,100,NULL,1e-3}", "{}"},
		sqltype.Float8:      {"{1e300,-inf}"},
		sqltype.Date:        {"{19950131,infinity}"},
		sqltype.Timestamptz: {`{"1995-01-31 08:00",today}`},
		sqltype.Interval:    {"{1 day,P1Y}"},
		sqltype.UUID:        {"{a0eebc999c0b4ef8bb6d6bb9bd380a11}"},
	} {
		for _, text := range texts {
			o.agree(t, arrayOf(kind), text)
		}
	}
}

func TestParseRejectsWhatOnlyPostgreSQLHolds(t *testing.T) {
	for _, c := range []struct {
		t     sqltype.Type
		code  refusal.Code
		texts []string
	}{
		{sqltype.Of(sqltype.Numeric), "22003", []string{"NaN", "-Infinity", "1e38", "1e-39", "1e99999999999", strings.Repeat("1", 39), "0x" + strings.Repeat("f", 40)}},
		{sqltype.Of(sqltype.Date), "22008", []string{"0044-03-15 BC", "300000-01-01"}},
		{sqltype.Of(sqltype.Timestamptz), "22008", []string{"0001-01-01 00:00+05"}},
		{sqltype.Of(sqltype.Timestamp), "22007", []string{"J2451187", "1999.008", "1995-01-31 12:30.5"}},
		{sqltype.Of(sqltype.Interval), "22007", []string{"infinity", "P0001-02-03"}},
		{arrayOf(sqltype.Int4), "0A000", []string{"{{1},{2}}", "[0:1]={1,2}"}},
	} {
		for _, text := range c.texts {
			if v, err := pgvalue.Parse(c.t, text, pgvalue.Clock{}); codeOf(err) != c.code {
				t.Errorf("%s %q: got %q, %v; want %s", c.t, text, v.Text, err, c.code)
			}
		}
	}
}

func TestNumericsTakeTheirOwnType(t *testing.T) {
	array, err := pgvalue.Parse(arrayOf(sqltype.Numeric), "{1.50,1e3,0.001,-007,0}", pgvalue.Clock{})
	if want := "numeric(7,3)[]"; err != nil || array.Type.String() != want {
		t.Fatalf("got %s, %v; want %s", array.Type, err, want)
	}
	got, err := pgvalue.Elements(array)
	want := []pgvalue.Value{
		{Type: sqltype.Decimal(3, 2), Text: "1.50"}, {Type: sqltype.Decimal(4, 0), Text: "1000"},
		{Type: sqltype.Decimal(3, 3), Text: "0.001"}, {Type: sqltype.Decimal(1, 0), Text: "-7"}, {Type: sqltype.Decimal(1, 0), Text: "0"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestTimeTakesTheWallClockOrTheInstant(t *testing.T) {
	late := time.Date(1965, 1, 31, 23, 0, 0, 250e6, time.FixedZone("", -8*3600))
	for kind, want := range map[sqltype.Kind]time.Time{
		sqltype.Date:        time.Date(1965, 1, 31, 0, 0, 0, 0, time.UTC),
		sqltype.Timestamp:   time.Date(1965, 1, 31, 23, 0, 0, 250e6, time.UTC),
		sqltype.Timestamptz: late.UTC(),
	} {
		if got, ok := pgvalue.Time(kind, late).Time(); !ok || got != want {
			t.Errorf("%s: got %v, want %v", kind, got, want)
		}
	}
	for _, v := range []pgvalue.Value{pgvalue.Null(sqltype.Of(sqltype.Date)), pgvalue.Date(-pgvalue.InfiniteDate), pgvalue.Text("1995-01-31")} {
		if got, ok := v.Time(); ok {
			t.Errorf("%v has the time %v", v, got)
		}
	}
}
