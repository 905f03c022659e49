package execute

import (
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/dustin/go-humanize"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
)

// meter holds one statement to its working set and its row cap.
type meter struct {
	limits Limits
	bytes  atomic.Int64 // legs run at once
	rows   int64
}

// held counts batches that stay in memory.
func (m *meter) held(sink rows.Sink) rows.Sink {
	return func(batch arrow.RecordBatch) error {
		if m.bytes.Add(rows.Size(batch)) > m.limits.WorkingSet {
			return refusal.New(refusal.WorkingSetExceeded, "the statement needs more than its working set of %s", humanize.IBytes(uint64(m.limits.WorkingSet)))
		}
		return sink(batch)
	}
}

// answer counts the rows that go to the caller. A leg has no cap.
func (m *meter) answer(sink rows.Sink) rows.Sink {
	return func(batch arrow.RecordBatch) error {
		if err := m.count(batch.NumRows()); err != nil {
			return err
		}
		return sink(batch)
	}
}

func (m *meter) count(rows int64) error {
	if m.rows += rows; m.rows > m.limits.MaxRows {
		return refusal.New(refusal.ResultTooLarge, "the answer has more than %d rows", m.limits.MaxRows)
	}
	return nil
}
