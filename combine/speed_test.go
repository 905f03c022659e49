package combine

import (
	"fmt"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// benchmark times all that a statement pays: the reservation, the job, and the wipe before the next.
func benchmark(b *testing.B, pool *Pool, job Job) {
	b.ReportAllocs()
	for b.Loop() {
		w := reserve(b, pool)
		if err := w.Run(b.Context(), job, discard); err != nil {
			b.Fatal(err)
		}
		w.Release()
	}
}

// generated is an input that replays a statement's result.
func generated(b *testing.B, pool *Pool, name, sql string, types ...sqltype.Type) Input {
	w := reserve(b, pool)
	defer w.Release()
	var batches []arrow.RecordBatch
	err := w.Run(b.Context(), Job{Statement: render.Statement{SQL: sql, Columns: types}}, func(batch arrow.RecordBatch) error {
		batch.Retain()
		batches = append(batches, batch)
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	return input(name, types, sending(batches...))
}

func BenchmarkSelectOne(b *testing.B) {
	benchmark(b, newPool(b, 1, 1<<30), Job{Statement: render.Statement{SQL: "select 1::bigint", Columns: []sqltype.Type{bigint}}})
}

func BenchmarkLoadJoinGroup(b *testing.B) {
	for _, size := range []struct{ lookups, facts int }{{25, 5000}, {150_000, 1_500_000}} {
		b.Run(fmt.Sprintf("%d+%d", size.lookups, size.facts), func(b *testing.B) {
			pool := newPool(b, 1, 1<<30)
			lookup := generated(b, pool, "lookup", fmt.Sprintf("select range, 'segment ' || range %% 5 from range(%d)", size.lookups), bigint, text)
			fact := generated(b, pool, "fact", fmt.Sprintf("select range * 7919 %% %d, (range / 100)::decimal(15, 2), date '1995-01-01' + (range %% 365)::int from range(%d)",
				size.lookups, size.facts), bigint, sqltype.Decimal(15, 2), sqltype.Of(sqltype.Date))
			benchmark(b, pool, Job{Inputs: []Input{lookup, fact}, Statement: render.Statement{
				SQL:     "select lookup.b, month(fact.c), sum(fact.b) from fact left join lookup using (a) group by 1, 2",
				Columns: []sqltype.Type{text, bigint, sqltype.Decimal(38, 2)},
			}})
		})
	}
}

func BenchmarkMillionResultRows(b *testing.B) {
	benchmark(b, newPool(b, 1, 1<<30), Job{Statement: render.Statement{
		SQL:     "select range, range::decimal(15, 2), if(range % 2 = 0, 'short', 'longer than twelve bytes') from range(1000000)",
		Columns: []sqltype.Type{bigint, sqltype.Decimal(15, 2), text},
	}})
}
