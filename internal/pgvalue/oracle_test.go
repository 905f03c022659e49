package pgvalue_test

import (
	"errors"
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// TestMain fixes rapid's seed, so that a run can be repeated. -rapid.seed=0 picks a new one.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "500")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// oracle is a session of the real server, inside a transaction so that it has one now().
type oracle struct {
	t     *testing.T
	conn  *pgconn.PgConn
	clock pgvalue.Clock
}

func newOracle(t *testing.T, zone string) *oracle {
	o := &oracle{t: t, conn: compose.Postgres(t).Connect(t, "postgres").PgConn()}
	z, err := pgvalue.ParseZone(zone)
	if err != nil {
		t.Fatal(err)
	}
	o.script("set timezone = '" + zone + "'; begin; savepoint clean")
	now, _ := o.ask("select to_json(now()) #>> '{}'", nil, nil, 0)
	o.clock.Zone = z
	if o.clock.Now, err = time.Parse(time.RFC3339Nano, string(now[0])); err != nil {
		t.Fatal(err)
	}
	return o
}

func (o *oracle) script(sql string) {
	if err := o.conn.Exec(o.t.Context(), sql).Close(); err != nil {
		o.t.Fatal(err)
	}
}

// ask returns one row, whose second cell is binary, or else the server's error.
func (o *oracle) ask(sql string, params [][]byte, oids []uint32, format int16) ([][]byte, *pgconn.PgError) {
	var formats []int16
	if oids != nil {
		formats = []int16{0, 1}
	}
	result := o.conn.ExecParams(o.t.Context(), sql, params, oids, []int16{format}, formats).Read()
	if result.Err == nil {
		return result.Rows[0], nil
	}
	said, ok := errors.AsType[*pgconn.PgError](result.Err)
	if !ok {
		o.t.Fatal(result.Err)
	}
	o.script("rollback to clean")
	return nil, said
}

// echo returns PostgreSQL's text and binary output for an input.
func (o *oracle) echo(t sqltype.Type, input []byte, format int16) ([][]byte, *pgconn.PgError) {
	return o.ask("select $1, $1", [][]byte{input}, []uint32{t.OID()}, format)
}

// agree checks that Parse and PostgreSQL give the same value, or the same error.
func (o *oracle) agree(f failer, t sqltype.Type, text string) {
	f.Helper()
	v, err := pgvalue.Parse(t, text, o.clock)
	if err == nil {
		o.confirm(f, t, text, v)
		return
	}
	ours := refusal.From(err)
	want, said := o.echo(t, []byte(text), 0)
	if said == nil {
		f.Errorf("%s %q: got %v, want %s", t, text, err, want[0])
	} else if said.Code != string(ours.Code) || said.Message != ours.Message {
		f.Errorf("%s %q: got %s %s, want %s %s", t, text, ours.Code, ours.Message, said.Code, said.Message)
	}
}

// confirm checks every form of v against what PostgreSQL makes of the text that v came from.
func (o *oracle) confirm(f failer, t sqltype.Type, text string, v pgvalue.Value) {
	f.Helper()
	want, said := o.echo(t, []byte(text), 0)
	if said != nil {
		f.Errorf("%s %q: got %q, want %v", t, text, v.Text, said)
		return
	}
	if got := v.Format(o.clock.Zone); got != string(want[0]) {
		f.Errorf("%s %q: got %q, want %q", t, text, got, want[0])
		return
	}
	if !strings.Contains(v.Text, "NaN") && string(v.Binary()) != string(want[1]) {
		f.Errorf("%s %q: got binary %x, want %x", t, text, v.Binary(), want[1])
	}
	if decoded, err := pgvalue.DecodeBinary(t, want[1]); decoded != v {
		f.Errorf("%s %q: PostgreSQL's binary decodes to %+v (%v), want %+v", t, text, decoded, err, v)
	}
	if again, err := pgvalue.Parse(v.Type, v.Text, pgvalue.Clock{}); again != v {
		f.Errorf("%s %q: its own text parses to %+v (%v), want %+v", t, text, again, err, v)
	}
	if read, said := o.echo(t, []byte(v.Text), 0); said != nil || string(read[0]) != string(want[0]) {
		f.Errorf("%s %q: PostgreSQL reads %q as %q (%v)", t, text, v.Text, read, said)
	}
}

func arrayOf(kind sqltype.Kind) sqltype.Type { return sqltype.Type{Kind: kind, Array: true} }

func codeOf(err error) refusal.Code {
	if err == nil {
		return ""
	}
	return refusal.From(err).Code
}
