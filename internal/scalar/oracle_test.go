package scalar_test

import (
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"pgregory.net/rapid"

	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/scalar"
)

// TestMain fixes rapid's seed, so that a run can be repeated. -rapid.seed=0 picks a new one.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1000"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// oracle compares functions with the real server's.
type oracle struct {
	t              *testing.T
	conn           *pgconn.PgConn
	asked, results int
}

// check runs a property, and fails if too few of its calls gave a value to compare.
func check(t *testing.T, property func(*rapid.T, *oracle)) {
	o := &oracle{t: t, conn: compose.Postgres(t).Connect(t, "postgres").PgConn()}
	rapid.Check(t, func(r *rapid.T) { property(r, o) })
	if !t.Failed() && o.results < o.asked/5 {
		t.Errorf("only %d of %d calls had a result", o.results, o.asked)
	}
}

func call(name string, args ...string) (string, error) {
	return scalar.Functions[slices.IndexFunc(scalar.Functions, func(f scalar.Function) bool { return f.Name == name })].Call(args)
}

// agree checks a function against an expression over its first arguments.
func (o *oracle) agree(r *rapid.T, sql, name string, args ...string) {
	got, err := call(name, args...)
	o.confirm(r, got, err, sql, args[:strings.Count(sql, "$")]...)
}

// confirm accepts PostgreSQL's value, its SQLSTATE, or a refusal to try.
func (o *oracle) confirm(r *rapid.T, got string, err error, sql string, args ...string) {
	switch o.asked++; {
	case err == nil:
		o.results++
		got = "=" + got
	case errors.Is(err, scalar.ErrNull):
		got = "NULL"
	case refusal.From(err).Name == refusal.SQLNotSupported:
		return
	default:
		got = string(refusal.From(err).Code)
	}
	if want := o.ask(sql, args); got != want {
		r.Fatalf("%s with %q: got %q, want %q", sql, args, got, want)
	}
}

func (o *oracle) ask(sql string, args []string) string {
	params := make([][]byte, len(args))
	for i, arg := range args {
		params[i] = append([]byte{}, arg...)
	}
	result := o.conn.ExecParams(o.t.Context(), "select coalesce('=' || ("+sql+")::text, 'NULL')", params, nil, nil, nil).Read()
	if said, ok := errors.AsType[*pgconn.PgError](result.Err); ok {
		return said.Code
	} else if result.Err != nil {
		o.t.Fatal(result.Err)
	}
	return string(result.Rows[0][0])
}

// pick draws one of some words, which ¦ parts.
func pick(r *rapid.T, words string) string {
	return rapid.SampledFrom(strings.Split(words, "¦")).Draw(r, "word")
}

// join draws up to so many of the words.
func join(r *rapid.T, most int, words string) (text string) {
	for range rapid.IntRange(0, most).Draw(r, "count") {
		text += pick(r, words)
	}
	return text
}
