package pgvalue_test

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

func TestGeneratedLiteralsAgreeWithPostgreSQL(t *testing.T) {
	o := newOracle(t, "America/New_York")
	wallClocks := rapid.Map(rapid.Int64Range(-5e15, 2e17), func(micros int64) string {
		return time.UnixMicro(micros).UTC().Format("2006-01-02 15:04:05.999999")
	})
	for _, c := range []struct {
		kind  sqltype.Kind
		texts *rapid.Generator[string]
	}{
		{sqltype.Numeric, rapid.StringMatching(`-?[0-9]{1,18}(\.[0-9]{0,16})?(e-?[0-4])?`)},
		{sqltype.Numeric, rapid.StringMatching(`-?[01]{1,19}\.[01]{0,19}`)},
		{sqltype.Float8, rapid.Map(rapid.Uint64(), func(b uint64) string { return strconv.FormatFloat(math.Float64frombits(b), 'g', -1, 64) })},
		{sqltype.Float8, rapid.StringMatching(`-?[1-9][0-9]{0,16}e-?[12]?[0-9]`)},
		{sqltype.Float4, rapid.StringMatching(`-?[1-9][0-9]{0,7}e-?1?[0-9]`)},
		{sqltype.Timestamptz, wallClocks},
		{sqltype.Interval, rapid.StringMatching(`(-?[0-9]{1,3}(\.[0-9]{1,7})? (years|decades) )?(-?[0-9]{1,3}(\.[0-9]{1,7})? mons )?` +
			`(-?[0-9]{1,3}(\.[0-9]{1,7})? (weeks|days) )?-?[0-9]{1,5}(\.[0-9]{1,8})? (h|min|s|ms|us)( ago)?`)},
	} {
		t.Run(c.kind.InternalName(), rapid.MakeCheck(func(t *rapid.T) {
			o.agree(t, sqltype.Of(c.kind), c.texts.Draw(t, "text"))
		}))
	}
}

// The two differ on which odd spellings they reject, but never on what one means.
func TestNothingIsMisread(t *testing.T) {
	o := newOracle(t, "America/New_York")
	join := func(parts ...string) *rapid.Generator[string] { return rapid.StringMatching(strings.Join(parts, "")) }
	const number, separator = `([0-2]?[0-9]|19[0-9]{2}|0[0-9]{2})`, `([-/. ]|, )`
	for _, c := range []struct {
		t     sqltype.Type
		texts *rapid.Generator[string]
	}{
		{sqltype.Of(sqltype.Timestamptz), join(`(mon )?`, `(`, number, `|mar)`, separator, `(`, number, `|may)`, separator, number)},
		{sqltype.Of(sqltype.Timestamptz), join(`(1995-01-31|19950131|950131|Jan 31 1995|31-jan-95|1/31/95|1995-jan-31|1995.01.31|today)`,
			`([T ]([0-2]?[0-9]:[0-6]?[0-9](:[0-6][0-9])?|[01][0-9][0-5][0-9]00)(\.[0-9]{0,7})?( ?pm)?)?`, `( ?([-+][0-9]{1,4}(:30)?|Z|EST|utc-3|Asia/Tokyo))?( ad)?`)},
		{sqltype.Of(sqltype.Interval), join(`([-+]?([0-9]{1,2}(\.5)? ?(y|mon|d|h|m|s|ms)?|[0-9]:[0-9]{2}(:07)?(\.5)?|1-2)[ ,]?){1,3}`)},
		{sqltype.Of(sqltype.Numeric), join(`[-+01_.exob ]{1,6}`)},
		{arrayOf(sqltype.Text), join(`\{([a ,"\\]|null){0,6}\}`)},
	} {
		t.Run(c.t.String(), rapid.MakeCheck(func(t *rapid.T) {
			text := c.texts.Draw(t, "text")
			v, err := pgvalue.Parse(c.t, text, o.clock)
			if _, said := o.echo(c.t, []byte(text), 0); err == nil && said == nil {
				o.confirm(t, c.t, text, v)
			}
		}))
	}
}

// A client's bytes are untrusted: damaged ones give an error, or the value that PostgreSQL sees.
func TestDamagedBinaryIsNeverMisread(t *testing.T) {
	o := newOracle(t, "UTC")
	for typ, text := range map[sqltype.Type]string{
		sqltype.Of(sqltype.Numeric): "-12345.678", sqltype.Of(sqltype.Int2): "7", sqltype.Of(sqltype.Date): "1995-01-31",
		sqltype.Of(sqltype.Timestamptz): "1995-01-31", sqltype.Of(sqltype.Interval): "1 day", sqltype.Of(sqltype.Text): "é",
		arrayOf(sqltype.Numeric): "{1.5,NULL}",
	} {
		whole, _ := o.echo(typ, []byte(text), 0)
		t.Run(typ.String(), rapid.MakeCheck(func(t *rapid.T) {
			data := append([]byte{}, whole[1]...)
			data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
			data = data[:len(data)-rapid.IntRange(0, len(data)).Draw(t, "cut")]
			v, err := pgvalue.DecodeBinary(typ, data)
			if err != nil {
				return
			}
			want, said := o.echo(typ, data, 1)
			if said == nil && !strings.HasSuffix(string(want[0]), v.Format(pgvalue.UTC)) { // an array's bounds are dropped
				t.Errorf("%x: got %q, want %q", data, v.Format(pgvalue.UTC), want[0])
			}
			if again, err := pgvalue.Parse(typ, v.Text, pgvalue.Clock{}); again != v {
				t.Errorf("%x: %+v parses to %+v, %v", data, v, again, err)
			}
		}))
	}
}
