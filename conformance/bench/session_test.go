package bench_test

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
)

// session is a connection to PostgreSQL or to the proxy.
type session struct {
	*pgconn.PgConn
	statements map[string]string // the name of each text that has been prepared
}

func (b bench) connect(url string) session {
	conn, err := pgconn.Connect(b.ctx, url)
	b.must(err)
	s := session{conn, map[string]string{}}
	b.Cleanup(s.close)
	return s
}

func (s session) close() { _ = s.Close(context.Background()) }

// simple is the protocol by which every question is asked, unless a table says otherwise.
func (s session) simple(ctx context.Context, sql string, into *answer) error {
	results := s.Exec(ctx, sql)
	for results.NextResult() {
		_ = into.read(results.ResultReader()) // Close returns it too
	}
	return results.Close()
}

func (s session) prepared(ctx context.Context, sql string, into *answer) error {
	return s.preparedWith(ctx, sql, nil, into)
}

// preparedWith prepares a text the first time that it is sent, and asks for binary rows.
func (s session) preparedWith(ctx context.Context, sql string, params [][]byte, into *answer) error {
	const binaryFormat = 1
	if s.statements[sql] == "" {
		s.statements[sql] = fmt.Sprint("s", len(s.statements))
		if _, err := s.Prepare(ctx, s.statements[sql], sql, nil); err != nil {
			return err
		}
	}
	return into.read(s.ExecPrepared(ctx, s.statements[sql], params, nil, []int16{binaryFormat}))
}

func (s session) cursor(ctx context.Context, sql string, into *answer) error {
	err := s.simple(ctx, "begin; declare pages no scroll cursor for "+sql, into)
	for before := -1; err == nil && into.rows > before; {
		before = into.rows
		err = s.simple(ctx, "fetch 10000 from pages", into)
	}
	return cmp.Or(err, s.simple(ctx, "rollback", into))
}

func (s session) copyOut(ctx context.Context, sql string, into *answer) error {
	_, err := s.CopyTo(ctx, into, "copy ("+sql+") to stdout")
	return err
}

// fetch counts the rows of a script that must succeed.
func (b bench) fetch(s session, sql string) (a answer) {
	b.Helper()
	if err := s.simple(b.ctx, sql, &a); err != nil {
		b.Fatalf("%v, in: %.500s", err, sql)
	}
	return a
}
