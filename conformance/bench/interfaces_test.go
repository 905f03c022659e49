package bench_test

import "context"

var ways = []struct {
	name string
	send func(s session, ctx context.Context, sql string, into *answer) error
}{
	{"simple", session.simple}, {"prepared, binary", session.prepared}, {"cursor", session.cursor}, {"COPY", session.copyOut},
}

// interfaces compares only the counts of rows. The conformance suite compares their values.
func interfaces(b bench) {
	direct, proxy := b.connect(b.databaseURL(whole)), b.connect(b.serve(deployment{oneSource: true}).url)
	b.rounds, b.fill = min(b.rounds, 2), b.fill/2
	var rows []row
	for _, q := range []question{b.question("S1"), b.question("X1")} {
		want := b.fetch(direct, q.direct).rows
		for _, way := range ways {
			timed := func(s session, sql string) lap {
				return func(int) float64 {
					var got answer
					took, err := clock(func() error { return way.send(s, b.ctx, sql, &got) })
					if err != nil || got.rows != want {
						b.Fatalf("%s, %s: %d rows, want %d; error: %v", q.id(), way.name, got.rows, want, err)
					}
					return took
				}
			}
			ms := b.race(timed(direct, q.direct), timed(proxy, q.sql))
			rows = append(rows, line(q.id()+", "+way.name, ms[0], ms[1], ms[1]/ms[0]))
		}
	}
	b.printTable("Each interface on a small and a large answer from one source, median ms:",
		"Question | Direct | Proxy | Proxy ÷ direct", rows)
}
