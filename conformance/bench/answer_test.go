package bench_test

import (
	"bytes"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sutura-proxy/sutura-proxy/conformance"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// answer counts rows as they arrive. If asked to, it keeps them in one buffer, which costs the clock little.
type answer struct {
	keep     bool
	rows     int
	firstRow time.Time
	types    []uint32 // nil if the server has other types than PostgreSQL's
	text     []byte
	cells    []span
}

// span locates a cell in the text. It starts at -1 for NULL.
type span struct{ from, to int32 }

func (a *answer) add(row [][]byte) {
	if a.rows++; a.rows == 1 {
		a.firstRow = time.Now()
	}
	if !a.keep {
		return
	}
	for _, cell := range row {
		at := span{from: int32(len(a.text)), to: int32(len(a.text) + len(cell))}
		if cell == nil {
			at.from = -1
		}
		a.text, a.cells = append(a.text, cell...), append(a.cells, at)
	}
}

func (a *answer) read(result *pgconn.ResultReader) error {
	for result.NextRow() {
		a.add(result.Values())
	}
	if a.keep {
		a.types = tree.Map(result.FieldDescriptions(), func(f pgconn.FieldDescription) uint32 { return f.DataTypeOID })
	}
	_, err := result.Close()
	return err
}

// Write counts the rows of COPY's text.
func (a *answer) Write(text []byte) (int, error) {
	a.rows += bytes.Count(text, []byte("\n"))
	return len(text), nil
}

func (a *answer) row(n int) []span {
	width := len(a.cells) / a.rows
	return a.cells[n*width:][:width]
}

func (a *answer) cell(at span) *string {
	if at.from < 0 {
		return nil
	}
	return new(string(a.text[at.from:at.to]))
}

func (a *answer) firstCell(n int) string {
	if cell := a.cell(a.row(n)[0]); cell != nil {
		return *cell
	}
	return ""
}

// Comparing a million rows takes longer than fetching them. So an answer beyond comparedWhole is compared by
// its count, and by all rows that begin as one of sampledRows evenly spaced ones does.
const (
	comparedWhole = 100_000
	sampledRows   = 100
)

// check returns how the answer differs from the one that PostgreSQL gave on one database.
func (a *answer) check(q question, want *answer) error {
	if q.any == 0 && a.rows != want.rows {
		return fmt.Errorf("%d rows, want %d", a.rows, want.rows)
	}
	var sample map[string]bool
	if want.rows > comparedWhole {
		sample = map[string]bool{}
		for n := 0; n < a.rows; n += max(a.rows/sampledRows, 1) {
			sample[a.firstCell(n)] = true
		}
	}
	got := a.decode(sample)
	if got.Types == nil {
		got.Types = want.types
	}
	return conformance.Case{Means: q.direct, Ordered: q.ordered, Any: q.any}.Check(got, want.decode(sample))
}

// decode returns the rows whose first cell is in the sample, or all if there is none.
func (a *answer) decode(sample map[string]bool) conformance.Answer {
	decoded := conformance.Answer{Types: a.types}
	for n := range a.rows {
		if sample == nil || sample[a.firstCell(n)] {
			decoded.Rows = append(decoded.Rows, tree.Map(a.row(n), a.cell))
		}
	}
	return decoded
}
