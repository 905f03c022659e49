package engine

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	duckdb "github.com/duckdb/duckdb-go-bindings"

	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

var typeName = render.DuckDB().TypeName

// table is a temporary table that is being loaded. DuckDB's own Arrow views are not used: they
// ignore filters and can crash.
type table struct {
	schema   *arrow.Schema
	layouts  []layout
	appender duckdb.Appender
	chunk    duckdb.DataChunk
}

// Create makes an empty temporary table. Tables are numbered from 0 in the order of their creation.
func (s *Session) Create(declared *tree.Table) error {
	t := &table{}
	var types []sqltype.Type
	var definitions []string
	for _, field := range declared.Fields {
		layout, err := layoutOf(field.Column.T)
		if err != nil {
			return err
		}
		types, t.layouts = append(types, field.Column.T), append(t.layouts, layout)
		definitions = append(definitions, render.Quote(field.Name)+" "+typeName(field.Column.T))
	}
	t.schema = rows.Schema(types)
	name := declared.Name[0]
	if err := s.exec(fmt.Sprintf("create temp table %s (%s)", render.Quote(name), strings.Join(definitions, ", "))); err != nil {
		return err
	}
	s.tables = append(s.tables, t)
	if duckdb.AppenderCreateExt(s.conn, "temp", "main", name, &t.appender) != duckdb.StateSuccess {
		return t.failure()
	}
	t.chunk = chunkFor(t.appender)
	return nil
}

func chunkFor(appender duckdb.Appender) duckdb.DataChunk {
	types := make([]duckdb.LogicalType, duckdb.AppenderColumnCount(appender))
	for i := range types {
		types[i] = duckdb.AppenderColumnType(appender, duckdb.IdxT(i))
		defer duckdb.DestroyLogicalType(&types[i])
	}
	return duckdb.CreateDataChunk(types)
}

// Append copies a batch into a table.
func (s *Session) Append(number int, batch arrow.RecordBatch) error {
	t := s.tables[number]
	if err := t.accepts(batch); err != nil {
		return err
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	for _, values := range batch.Columns() {
		if texts, ok := values.(*array.String); ok && len(texts.ValueBytes()) > 0 {
			pins.Pin(&texts.ValueBytes()[0])
		}
	}
	for from, total := 0, int(batch.NumRows()); from < total; from += chunkRows {
		if err := t.appendChunk(batch, from, min(chunkRows, total-from)); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) accepts(batch arrow.RecordBatch) error {
	matches := int(batch.NumCols()) == len(t.layouts)
	for i := 0; matches && i < len(t.layouts); i++ {
		matches = arrow.TypeEqual(batch.Column(i).DataType(), t.schema.Field(i).Type)
	}
	if !matches {
		return fmt.Errorf("a batch has %s, but its table has %s", batch.Schema(), t.schema)
	}
	return nil
}

func (t *table) appendChunk(batch arrow.RecordBatch, from, count int) error {
	duckdb.DataChunkReset(t.chunk)
	duckdb.DataChunkSetSize(t.chunk, duckdb.IdxT(count))
	for i, values := range batch.Columns() {
		to := withNulls(duckdb.DataChunkGetVector(t.chunk, duckdb.IdxT(i)), values, from, count)
		if err := t.layouts[i].put(to, values, from); err != nil {
			return err
		}
	}
	if duckdb.AppendDataChunk(t.appender, t.chunk) != duckdb.StateSuccess {
		return t.failure()
	}
	return nil
}

// withNulls gives a fresh vector the NULLs of part of an array.
func withNulls(v duckdb.Vector, values arrow.Array, from, count int) vector {
	if values.NullN() == 0 {
		return view(v, count)
	}
	duckdb.VectorEnsureValidityWritable(v)
	to := view(v, count)
	bitutil.CopyBitmap(values.NullBitmapBytes(), values.Data().Offset()+from, count, to.valid, 0)
	return to
}

func (t *table) flush() error {
	if duckdb.AppenderFlush(t.appender) != duckdb.StateSuccess {
		return t.failure()
	}
	return nil
}

func (t *table) failure() error {
	data := duckdb.AppenderErrorData(t.appender)
	defer duckdb.DestroyErrorData(&data)
	message := duckdb.ErrorDataMessage(data)
	if duckdb.ErrorDataErrorType(data) == duckdb.ErrorTypeOutOfMemory {
		message = "Out of Memory Error: " + message // an appender's message lacks its kind
	}
	return translate(message, false)
}

func (t *table) close() {
	duckdb.AppenderClear(t.appender) // or it would write its last rows first
	duckdb.AppenderDestroy(&t.appender)
	duckdb.DestroyDataChunk(&t.chunk)
}
