package combine

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

var samples = map[sqltype.Type][]string{
	sqltype.Of(sqltype.Bool):        {"true", "false"},
	sqltype.Of(sqltype.Int2):        {"-32768", "32767"},
	sqltype.Of(sqltype.Int4):        {"-2147483648", "2147483647"},
	bigint:                          {"-9223372036854775808", "9223372036854775807"},
	sqltype.Decimal(4, 1):           {"-999.9", "999.9"},
	sqltype.Decimal(5, 0):           {"-99999", "99999"},
	sqltype.Decimal(9, 9):           {"-0.999999999", "0.000000001"},
	sqltype.Decimal(10, 0):          {"-9999999999", "0"},
	sqltype.Decimal(18, 2):          {"-9999999999999999.99", "9999999999999999.99"},
	sqltype.Decimal(19, 0):          {"-9999999999999999999", "1"},
	sqltype.Decimal(38, 4):          {"-9999999999999999999999999999999999.9999", "1.5000"},
	sqltype.Of(sqltype.Float4):      {"1.5", "NaN", "-Infinity"},
	sqltype.Of(sqltype.Float8):      {"1e+300", "NaN", "Infinity"},
	sqltype.Of(sqltype.Varchar):     {""},
	text:                            {"", "twelve bytes", "thirteen byte", "ünï'çödé \"\\", strings.Repeat("long ", 200)},
	sqltype.Of(sqltype.UUID):        {"00000000-0000-0000-0000-000000000001", "f81d4fae-7dec-11d0-a765-00a0c91e6bf6"},
	sqltype.Of(sqltype.Date):        {"1969-12-31", "infinity", "-infinity"},
	sqltype.Of(sqltype.Timestamp):   {"1995-01-31 08:00:00.25", "infinity", "-infinity"},
	sqltype.Of(sqltype.Timestamptz): {"1895-01-31 08:00:00.25+00", "infinity", "-infinity"},
	sqltype.Of(sqltype.Interval):    {"14 months -3 days 1500000 microseconds"},
}

// DuckDB's own cast of the text is the judge, so a mistake made both on the way in and on the way
// out cannot cancel itself.
func TestEveryTypeGoesInAndComesOut(t *testing.T) {
	w := newWorker(t)
	for typ, texts := range samples {
		t.Run(typ.String(), func(t *testing.T) {
			types := []sqltype.Type{bigint, typ, text}
			var sent [][]pgvalue.Value
			for i := range rows.BatchSize + 3000 {
				row := []pgvalue.Value{pgvalue.Int(sqltype.Int8, int64(i)), pgvalue.Null(typ), pgvalue.Null(text)}
				if i%7 != 0 || i > 9000 {
					row[2] = pgvalue.Text(texts[i%len(texts)])
					row[1] = pgvalue.Value{Type: typ, Text: row[2].Text}
				}
				sent = append(sent, row)
			}
			all := batchOf(t, types, sent...)
			table := input("t", types, sending(all.NewSlice(0, 5), all.NewSlice(5, 5), all.NewSlice(5, 4100), all.NewSlice(4100, 9001), all.NewSlice(9001, all.NumRows())))

			sql := "select * from t where a % 5 <> 0 and b is not distinct from " + render.DuckDB().Cast("c", typ)
			got := answer(t, w, Job{Statement: render.Statement{SQL: sql, Columns: types}, Inputs: []Input{table}})
			want := slices.DeleteFunc(sent, func(row []pgvalue.Value) bool {
				return strings.HasSuffix(row[0].Text, "0") || strings.HasSuffix(row[0].Text, "5")
			})
			if !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("got %d rows starting %v, want %d starting %v", len(got), got[:min(len(got), 3)], len(want), want[:3])
			}
		})
	}
}

func TestLongTextsOutliveTheirBatches(t *testing.T) {
	types := []sqltype.Type{text}
	var batches []arrow.RecordBatch
	for i := range 400 {
		batches = append(batches, batchOf(t, types, []pgvalue.Value{pgvalue.Text(strings.Repeat("x", 50_000) + strconv.Itoa(i))}))
	}
	job := query("select sum(ltrim(a, 'x')::int)::text from t").with(input("t", types, sending(batches...)))
	expect(t, newWorker(t), job, "79800")
}

func TestOrderSurvivesManyBatches(t *testing.T) {
	const count = 300_000
	w, next := reserve(t, newPool(t, 1, 1<<30)), int64(count)
	job := Job{Statement: render.Statement{SQL: "select range from range(300000) order by 1 desc", Columns: []sqltype.Type{bigint}}}
	err := w.Run(t.Context(), job, func(batch arrow.RecordBatch) error {
		for _, n := range batch.Column(0).(*array.Int64).Values() {
			if next--; n != next {
				t.Fatalf("got %d, want %d", n, next)
			}
		}
		return nil
	})
	if err != nil || next != 0 {
		t.Errorf("%d rows are missing: %v", next, err)
	}
}

func TestParameters(t *testing.T) {
	job := query("select unnest([cast($1 as varchar), cast(cast($2 as int) + 1 as varchar), cast($3 as varchar), cast($4 as varchar)])", "it's; --", "41", "")
	job.Statement.Params = append(job.Statement.Params, pgvalue.Null(text))
	expect(t, newWorker(t), job, "it's; --,42,,NULL")
}

func TestAnInputMayBeEmptyAndHaveAnyName(t *testing.T) {
	job := query(`select count(*)::text from "a"" b.c"`).with(input(`a" b.c`, []sqltype.Type{bigint}, sending()))
	expect(t, newWorker(t), job, "0")
}

func TestAResultOfAnotherTypeIsNeverRead(t *testing.T) {
	w := newWorker(t)
	for sql, declared := range map[string]sqltype.Type{
		"select 1::int":            bigint,
		"select 1::bigint, 2":      bigint,
		"select 1::decimal(15, 3)": sqltype.Decimal(15, 2),
		"select 1::decimal(9, 2)":  sqltype.Decimal(15, 2),
		"select [1::bigint]":       {Kind: sqltype.Int8, Array: true},
	} {
		expectCode(t, w, Job{Statement: render.Statement{SQL: sql, Columns: []sqltype.Type{declared}}}, refusal.InternalError)
	}
}

func TestValuesThatDoNotFitAreErrors(t *testing.T) {
	w := newWorker(t)
	load := func(typ sqltype.Type, values array.Builder) Job {
		column := values.NewArray()
		schema := arrow.NewSchema([]arrow.Field{{Type: column.DataType()}}, nil)
		batch := array.NewRecordBatch(schema, []arrow.Array{column}, int64(column.Len()))
		return query("select 'loaded' from t").with(input("t", []sqltype.Type{typ}, sending(batch)))
	}

	texts := array.NewStringBuilder(memory.DefaultAllocator)
	texts.Append("\xff")
	expectCode(t, w, load(text, texts), refusal.CharacterNotInRepertoire)
	texts.AppendValues([]string{"\xc3", "\xa9"}, nil) // valid only when joined
	expectCode(t, w, load(text, texts), refusal.CharacterNotInRepertoire)
	texts.Append("1")
	expectCode(t, w, load(bigint, texts), refusal.InternalError)

	decimals := array.NewDecimal128Builder(memory.DefaultAllocator, &arrow.Decimal128Type{Precision: 4})
	decimals.Append(decimal128.FromI64(65537))
	expectCode(t, w, load(sqltype.Decimal(4, 0), decimals), refusal.NumericValueOutOfRange)

	long := render.Statement{SQL: "select to_hours(3000000)", Columns: []sqltype.Type{sqltype.Of(sqltype.Interval)}}
	expectCode(t, w, Job{Statement: long}, refusal.DatetimeFieldOverflow)
}

func TestFunctionsAreInEveryInstance(t *testing.T) {
	w := newWorker(t)
	for _, readable := range []string{"", t.TempDir()} {
		job := query("select test_join(a, b) from (values ('a', 'b'), (null, 'b'), ('a', null), ('more than twelve bytes', '')) t(a, b)")
		job.Readable = readable
		expect(t, w, job, "a|b,NULL,NULL,more than twelve bytes|")
	}
	expect(t, w, query("select test_join('a', null)"), "NULL")
}

func TestAFunctionsErrorArrivesIntact(t *testing.T) {
	w := newWorker(t)
	for _, sql := range []string{"select test_raise('constant')", "select test_raise(range::text) from range(5000)"} {
		if got := refusal.From(w.Run(t.Context(), query(sql), discard)); *got != *errRaised {
			t.Errorf("got %#v", got)
		}
	}
	swallowed := query("select case when range < 0 then test_raise('folded') else (1 / range)::text end from range(1)")
	expectCode(t, w, swallowed, refusal.DivisionByZero)
}

func TestAFunctionsPanicFailsOnlyItsJob(t *testing.T) {
	w := newWorker(t)
	expectCode(t, w, query("select test_panic('oops')"), refusal.InternalError)
	expectWorking(t, w)
}
