package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	duckdb "github.com/duckdb/duckdb-go-bindings"

	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// Long texts end a batch early, so that the copies of it stay small.
const fullBatchBytes = 4 << 20

// Query streams a statement's result. The sink may not retain a batch, whose memory is reused.
func (s *Session) Query(ctx context.Context, statement render.Statement, sink rows.Sink) error {
	defer s.interruptOn(ctx)()
	for _, t := range s.tables {
		if err := t.flush(); err != nil {
			return err
		}
	}
	prepared, err := s.prepare(statement.SQL, statement.Params)
	if err != nil {
		return err
	}
	defer duckdb.DestroyPrepare(&prepared)
	// DuckDB would let COPY write to a folder that it may read.
	if duckdb.PreparedStatementType(prepared) != duckdb.StatementTypeSelect {
		return errors.New("a job's statement must be a SELECT")
	}
	// DuckDB forgets an interrupt when it starts to execute.
	if ctx.Err() != nil {
		return Interrupted()
	}
	var result duckdb.Result
	defer duckdb.DestroyResult(&result)
	if duckdb.ExecutePreparedStreaming(prepared, &result) != duckdb.StateSuccess {
		return s.failure(duckdb.ResultError(&result))
	}
	return s.stream(&result, statement.Columns, sink)
}

// interruptOn returns a function after which the connection is no longer touched.
func (s *Session) interruptOn(ctx context.Context) (stop func()) {
	interrupted := make(chan struct{})
	unregister := context.AfterFunc(ctx, func() {
		duckdb.Interrupt(s.conn)
		close(interrupted)
	})
	return func() {
		if !unregister() {
			<-interrupted
		}
	}
}

func (s *Session) stream(result *duckdb.Result, types []sqltype.Type, sink rows.Sink) error {
	pending, err := batchFor(result, types)
	if err != nil {
		return err
	}
	for chunk := duckdb.FetchChunk(*result); chunk.Ptr != nil; chunk = duckdb.FetchChunk(*result) {
		err := pending.append(chunk)
		duckdb.DestroyDataChunk(&chunk)
		if err == nil && pending.full() {
			err = pending.send(sink)
		}
		if err != nil {
			return err
		}
	}
	// The chunks also end when the query fails.
	if message := duckdb.ResultError(result); message != "" {
		return s.failure(message)
	}
	return pending.send(sink)
}

// batch is the rows that were fetched and not yet sent.
type batch struct {
	schema  *arrow.Schema
	columns []column
}

// batchFor checks the result's types, since its memory is then read as they say.
func batchFor(result *duckdb.Result, types []sqltype.Type) (*batch, error) {
	if count := int(duckdb.ColumnCount(result)); count != len(types) {
		return nil, fmt.Errorf("the result has %d columns, not %d", count, len(types))
	}
	columns := make([]column, len(types))
	for i, t := range types {
		layout, err := layoutOf(t)
		if err != nil {
			return nil, err
		}
		if !hasType(result, i, layout.id, t) {
			return nil, fmt.Errorf("column %d of the result is not %s", i+1, t)
		}
		columns[i].layout = layout
	}
	return &batch{schema: rows.Schema(types), columns: columns}, nil
}

func hasType(result *duckdb.Result, column int, id duckdb.Type, t sqltype.Type) bool {
	actual := duckdb.ColumnLogicalType(result, duckdb.IdxT(column))
	defer duckdb.DestroyLogicalType(&actual)
	if duckdb.GetTypeId(actual) != id {
		return false
	}
	return id != duckdb.TypeDecimal || int(duckdb.DecimalWidth(actual)) == t.Precision && int(duckdb.DecimalScale(actual)) == t.Scale
}

func (b *batch) append(chunk duckdb.DataChunk) error {
	for i := range b.columns {
		if err := b.columns[i].append(vectorOf(chunk, i)); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) rows() int { return b.columns[0].rows }

func (b *batch) full() bool {
	size := 0
	for i := range b.columns {
		size += len(b.columns[i].data)
	}
	return b.rows()+chunkRows > rows.BatchSize || size >= fullBatchBytes
}

func (b *batch) send(sink rows.Sink) error {
	count := b.rows()
	if count == 0 {
		return nil
	}
	arrays := make([]arrow.Array, len(b.columns))
	for i := range arrays {
		arrays[i] = b.columns[i].take(b.schema.Field(i).Type)
	}
	return sink(array.NewRecordBatch(b.schema, arrays, int64(count)))
}
