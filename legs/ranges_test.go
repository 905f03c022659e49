package legs

import (
	"errors"
	"flag"
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sutura-proxy/sutura-proxy/adapters/postgres"
	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// TestMain fixes rapid's seed, so that a run can be repeated. -rapid.seed=0 picks a new one.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1500"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// evaluator has PostgreSQL count the values of a column for which a condition holds.
type evaluator func(r *rapid.T, column tree.Column, values []tree.Expr, cond tree.Expr) (count int)

func newEvaluator(t *testing.T) evaluator {
	conn := compose.Postgres(t).Connect(t, "postgres").PgConn()
	return func(r *rapid.T, column tree.Column, values []tree.Expr, cond tree.Expr) int {
		rows := &tree.Values{Columns: []tree.Column{column}, Rows: tree.Map(values, func(v tree.Expr) []tree.Expr { return []tree.Expr{v} })}
		statement, err := render.Render(tree.Query{Rel: tree.Where(rows, cond)}, postgres.Dialect())
		if err != nil {
			r.Fatal(err)
		}
		params := tree.Map(statement.Params, func(v pgvalue.Value) []byte { return []byte(v.Text) })
		result := conn.ExecParams(t.Context(), statement.SQL, params, nil, nil, nil).Read()
		if result.Err != nil {
			r.Fatalf("%v, in %s", result.Err, statement.SQL)
		}
		r.Logf("%s with %q", statement.SQL, params)
		return len(result.Rows)
	}
}

func oneOf[T any](r *rapid.T, options ...T) T { return rapid.SampledFrom(options).Draw(r, "option") }

// Each place has the moments near which its clocks, or the calendar, change.
var places = map[string][]string{
	"UTC":                 {"2024-01-01T00:00:00Z", "2020-01-01T00:00:00Z", "1970-01-01T00:00:00Z", "2024-02-29T00:00:00Z"},
	"Asia/Kathmandu":      {"2023-12-31T18:15:00Z", "1985-12-31T18:30:00Z"},
	"America/New_York":    {"2024-03-10T07:00:00Z", "2024-11-03T06:00:00Z", "2050-11-06T06:00:00Z", "2025-01-01T05:00:00Z"},
	"America/Sao_Paulo":   {"2018-11-04T03:00:00Z", "2018-02-18T02:00:00Z"},
	"America/Havana":      {"2020-11-01T05:00:00Z"},
	"Australia/Lord_Howe": {"2024-04-06T15:00:00Z", "2024-10-05T15:30:00Z"},
	"Pacific/Apia":        {"2011-12-30T10:00:00Z"},
}

func TestTimeRangesKeepTheSameRows(t *testing.T) {
	count, rewritten := newEvaluator(t), 0
	rapid.Check(t, func(r *rapid.T) {
		name := oneOf(r, slices.Sorted(maps.Keys(places))...)
		zone, _ := pgvalue.ParseZone(name)
		moment, _ := time.Parse(time.RFC3339, oneOf(r, places[name]...))
		column := tree.Column{ID: 1, T: sqltype.Of(oneOf(r, sqltype.Date, sqltype.Timestamp, sqltype.Timestamptz))}
		e := tree.Expr(column)
		for range rapid.IntRange(1, 4).Draw(r, "calls") {
			e = timeCall(r, e, zone)
		}
		cond := comparison(r, e, moment)
		ranges := timeRanges(tree.Fact{Where: cond}).Where
		if tree.Equal(ranges, cond) {
			return
		}
		rewritten++
		if wrong := count(r, column, probes(column.T, moment, ranges), tree.Test(tree.Not, tree.Test(tree.Same, cond, ranges))); wrong > 0 {
			r.Fatalf("the ranges differ from the condition for %d values", wrong)
		}
	})
	if !t.Failed() && rewritten < 500 {
		t.Errorf("only %d conditions became ranges", rewritten)
	}
}

func timeCall(r *rapid.T, e tree.Expr, zone pgvalue.Zone) tree.Expr {
	timestamp, in := sqltype.Of(sqltype.Timestamp), tree.Options{Zone: oneOf(r, zone, zone, zone, pgvalue.UTC)}
	switch e.Type().Kind {
	case sqltype.Date:
		return tree.CastTo(e, timestamp)
	case sqltype.Timestamptz:
		return tree.ApplyWith(tree.ToLocal, in, timestamp, e)
	default:
		unit := oneOf(r, tree.Millisecond, tree.Second, tree.Minute, tree.Hour, tree.Day, tree.Week, tree.Month, tree.Quarter, tree.Year, tree.Decade)
		return oneOf[tree.Expr](r, tree.CastTo(e, sqltype.Of(sqltype.Date)), tree.ApplyWith(tree.ToInstant, in, sqltype.Of(sqltype.Timestamptz), e),
			tree.ApplyWith(tree.DateTrunc, tree.Options{Unit: unit}, timestamp, e))
	}
}

func comparison(r *rapid.T, e tree.Expr, near time.Time) tree.Expr {
	value := func() tree.Expr {
		step := time.Duration(rapid.IntRange(-100, 100).Draw(r, "steps")) * oneOf(r, 15*time.Minute, 15*time.Minute, 24*time.Hour, time.Microsecond)
		return tree.Literal(pgvalue.Time(e.Type().Kind, near.Add(step)))
	}
	if e.Type().Kind == sqltype.Timestamp && oneOf(r, false, false, true) {
		e = tree.ApplyWith(tree.Extract, tree.Options{Unit: oneOf(r, tree.Year, tree.Year, tree.ISOYear)}, tree.BigInt, e)
		value = func() tree.Expr { return tree.Int(sqltype.Int4, int64(near.Year()+oneOf(r, -1, 0, 1))) }
	}
	op := oneOf(r, tree.Eq, tree.Ne, tree.Lt, tree.Le, tree.Gt, tree.Ge)
	return oneOf[tree.Expr](r, tree.Test(op, e, value()), tree.Test(op, value(), e), tree.Test(tree.In, e, value(), value()))
}

// probes are NULL, and the values around a moment and around each end of the ranges.
func probes(t sqltype.Type, moment time.Time, ranges tree.Expr) []tree.Expr {
	centres := []time.Time{moment}
	tree.Visit(ranges, func(e tree.Expr) {
		if constant, ok := e.(*tree.Const); ok {
			end, _ := constant.Value.Time()
			centres = append(centres, end)
		}
	})
	values := []tree.Expr{tree.Null(t)}
	for _, centre := range centres {
		for _, away := range []time.Duration{0, time.Microsecond, 20 * time.Minute, 50 * time.Minute, 90 * time.Minute, 4*time.Hour + 30*time.Minute, 13 * time.Hour, 24 * time.Hour} {
			values = append(values, tree.Literal(pgvalue.Time(t.Kind, centre.Add(away))), tree.Literal(pgvalue.Time(t.Kind, centre.Add(-away))))
		}
	}
	return values
}
