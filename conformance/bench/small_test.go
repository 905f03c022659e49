package bench_test

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// dayAsker asks S1 about the nth day, so that no two statements in a row are the same.
type dayAsker func(ctx context.Context, n int) error

const (
	writtenDay = "'1995-03-15'"
	orderDays  = 2400
)

func day(n int) string {
	return time.Date(1992, 1, 1+n*7%orderDays, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

var dayAskers = []struct {
	name string
	open func(s session, sql string) dayAsker
}{
	{"Not prepared", func(s session, sql string) dayAsker {
		return func(ctx context.Context, n int) error {
			return s.simple(ctx, strings.Replace(sql, writtenDay, "'"+day(n)+"'", 1), new(answer))
		}
	}},
	{"Prepared", func(s session, sql string) dayAsker {
		sql = strings.Replace(sql, "date "+writtenDay, "$1", 1)
		return func(ctx context.Context, n int) error {
			return s.preparedWith(ctx, sql, [][]byte{[]byte(day(n))}, new(answer))
		}
	}},
}

func latency(b bench) {
	q, proxy := b.question("S1"), b.serve(deployment{oneSource: true})
	var rows []row
	for _, way := range dayAskers {
		timed := func(url, sql string) lap {
			ask := way.open(b.connect(url), sql)
			return func(round int) float64 {
				took, err := clock(func() error { return ask(b.ctx, round) })
				b.must(err)
				return took
			}
		}
		ms := b.race(timed(b.databaseURL(whole), q.direct), timed(proxy.url, q.sql))
		rows = append(rows, line(way.name, ms[0], ms[1], ms[1]-ms[0]))
	}
	b.printTable("S1 with another day each time, median ms:", "Statement | Direct | Proxy | Added", rows)
}

const (
	clientCount = 64
	burst       = time.Second
)

func clients(b bench) {
	q, proxy := b.question("S1"), b.serve(deployment{oneSource: true})
	var rows []row
	for _, way := range dayAskers {
		crowd := func(url, sql string) lap {
			askers := make([]dayAsker, clientCount)
			for i := range askers {
				askers[i] = way.open(b.connect(url), sql)
			}
			return func(int) float64 { return b.throughput(askers) }
		}
		rates := b.race(crowd(b.databaseURL(whole), q.direct), crowd(proxy.url, q.sql))
		rows = append(rows, line(way.name, rates[0], rates[1], 100*rates[1]/rates[0]))
	}
	b.printTable("64 clients on S1, statements a second:", "Statement | Direct | Proxy | % of direct", rows)
}

func (b bench) throughput(askers []dayAsker) float64 {
	var sent atomic.Int64
	var group errgroup.Group
	start := time.Now()
	for _, ask := range askers {
		group.Go(func() (err error) {
			for err == nil && time.Since(start) < burst {
				err = ask(b.ctx, int(sent.Add(1)))
			}
			return err
		})
	}
	b.must(group.Wait())
	return float64(sent.Load()) / time.Since(start).Seconds()
}
