package engine

import (
	duckdb "github.com/duckdb/duckdb-go-bindings"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
)

// Session is one job's connection. Closing it drops all that the job made.
type Session struct {
	conn        duckdb.Connection
	readsSource bool
	attached    bool
	tables      []*table
}

// attach opens a database file for this session only: a file that was replaced is read afresh, and
// its owner can write to it between jobs.
func (s *Session) attach(path string) error {
	if err := s.execWith("attach $1 as sutura_source (type duckdb, read_only)", path); err != nil {
		return err
	}
	s.attached = true
	return s.exec("use sutura_source")
}

// Detach gives up the lock on the database file, if there is one.
func (s *Session) Detach() error {
	if !s.attached {
		return nil
	}
	s.attached = false
	return s.exec("use memory; detach sutura_source")
}

// Close ends the session.
func (s *Session) Close() {
	for _, t := range s.tables {
		t.close()
	}
	duckdb.Disconnect(&s.conn)
}

// exec runs statements that take no parameters and return no rows.
func (s *Session) exec(script string) error {
	var result duckdb.Result
	defer duckdb.DestroyResult(&result)
	if duckdb.Query(s.conn, script, &result) != duckdb.StateSuccess {
		return s.failure(duckdb.ResultError(&result))
	}
	return nil
}

func (s *Session) execWith(sql, param string) error {
	prepared, err := s.prepare(sql, []pgvalue.Value{pgvalue.Text(param)})
	if err != nil {
		return err
	}
	defer duckdb.DestroyPrepare(&prepared)
	var result duckdb.Result
	defer duckdb.DestroyResult(&result)
	if duckdb.ExecutePrepared(prepared, &result) != duckdb.StateSuccess {
		return s.failure(duckdb.ResultError(&result))
	}
	return nil
}

func (s *Session) prepare(sql string, params []pgvalue.Value) (duckdb.PreparedStatement, error) {
	var prepared duckdb.PreparedStatement
	state := duckdb.Prepare(s.conn, sql, &prepared)
	for i := 0; i < len(params) && state == duckdb.StateSuccess; i++ {
		state = bind(prepared, duckdb.IdxT(i+1), params[i])
	}
	if state != duckdb.StateSuccess {
		defer duckdb.DestroyPrepare(&prepared)
		return duckdb.PreparedStatement{}, s.failure(duckdb.PrepareError(prepared))
	}
	return prepared, nil
}

func bind(prepared duckdb.PreparedStatement, number duckdb.IdxT, value pgvalue.Value) duckdb.State {
	if value.Null {
		return duckdb.BindNull(prepared, number)
	}
	return duckdb.BindVarcharLength(prepared, number, value.Text, duckdb.IdxT(len(value.Text)))
}

func (s *Session) failure(message string) error { return translate(message, s.readsSource) }
