package bench_test

func single(b bench) {
	direct, proxy := b.oneDatabase(), b.proxied("the proxy", deployment{oneSource: true})
	var rows []row
	for _, q := range b.named("S1", "S2", "X1") {
		ms := b.compare(q, direct, proxy)
		rows = append(rows, line(q.name, ms[0], ms[1], ms[1]/ms[0]))
	}
	b.printTable("One source, median ms:", "Question | Direct | Proxy | Proxy ÷ direct", rows)
}
