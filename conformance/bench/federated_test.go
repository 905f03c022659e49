package bench_test

import (
	"context"
	"math"
	"time"
)

// The names that -peers takes. The last three are the proxy, set up otherwise.
const (
	peerTrino  = "trino"
	peerFDW    = "fdw"
	peerNoKeys = "no-keys"
	peerSerial = "serial"
	peerCaller = "caller"
)

func federated(b bench) {
	questions := b.named("F1", "F2", "F3", "F4", "F5", "F6", "F7")
	variant := func(name string, d deployment) contender {
		return b.peer(name, func() contender { return b.proxied(name, d) })
	}
	direct, others := b.oneDatabase(), []contender{
		b.peer(peerTrino, func() contender { return b.trino(questions) }), b.peer(peerFDW, b.fdw), b.proxied("the proxy", deployment{}),
		variant(peerNoKeys, deployment{noKeys: true}), variant(peerSerial, deployment{serial: true}), variant(peerCaller, deployment{asCaller: true}),
	}
	var times, ratios []row
	for _, q := range questions {
		ms := b.compare(q, direct, others...)
		one, peer, proxy, noKeys, serial, asCaller := ms[0], faster(ms[1], ms[2]), ms[3], ms[4], ms[5], ms[6]
		times = append(times, line(q.name, ms...))
		ratios = append(ratios, line(q.id(), peer/proxy, peer/noKeys, peer/serial, proxy/one, noKeys/one, serial/proxy, asCaller/proxy))
	}
	b.printTable("Three sources, median ms:",
		"Question | One database | Trino 434 | postgres_fdw | Proxy | No `send_keys_to` | `parallel_legs: 1` | As the caller", times)
	b.printTable("Ratios of those times, where the peer is the faster of Trino and postgres_fdw:",
		"Question | Peer ÷ proxy | Peer ÷ no keys | Peer ÷ one leg at a time | Proxy ÷ one database | No keys ÷ one database | "+
			"One leg at a time ÷ proxy | As the caller ÷ proxy", withMeans(ratios))
}

func (b bench) peer(name string, start func() contender) contender {
	if !b.peers.has(name) {
		return contender{name: name}
	}
	return start()
}

func faster(a, b float64) float64 {
	if math.IsNaN(a) || b < a {
		return b
	}
	return a
}

// stream times a large answer that the combiner makes, from its first row to its last.
func stream(b bench) {
	q, direct, proxy := b.question("X2"), b.oneDatabase(), b.proxied("the proxy", deployment{})
	var rows int
	var waits, rates []float64
	watched := proxy
	watched.ask = func(ctx context.Context, q question, into *answer) error {
		start := time.Now()
		err := proxy.ask(ctx, q, into)
		rows, rates = into.rows, append(rates, float64(into.rows)/time.Since(into.firstRow).Seconds())
		waits = append(waits, into.firstRow.Sub(start).Seconds()*1000)
		return err
	}
	if ms := b.compare(q, direct, watched); !math.IsNaN(ms[1]) {
		b.printTable("A large answer from two sources:",
			"Question | Rows | One database, ms | Proxy, ms | First row, ms | First row to last, rows/s",
			[]row{line(q.name, float64(rows), ms[0], ms[1], warmMedian(waits), warmMedian(rates))})
	}
}
