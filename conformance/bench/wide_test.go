package bench_test

import (
	"cmp"
	"math"
	"regexp"
	"slices"
)

// plainSchema has the view of testdata/plain.sql.
const plainSchema = "plain"

func wide(b bench) {
	direct := b.direct("one database", b.databaseURL(whole)+"&search_path="+plainSchema)
	one, split := b.proxied("one source", deployment{oneSource: true}), b.proxied("three sources", deployment{})
	b.rounds, b.fill = 0, b.fill/2
	var rows []row
	for _, q := range b.picked(append(b.toolQuestions(), b.questionsIn("trends.sql")...)) {
		ms := b.compare(q, direct, one, split)
		if math.IsNaN(ms[0]) {
			b.Logf("%s may need an entry in testdata/equivalents.sql", q.id())
		}
		rows = append(rows, line(q.name, ms[0], ms[1], ms[2], ms[1]/ms[0], ms[2]/ms[0]))
	}
	const heads = "Case | One database | One source | Three sources | One source ÷ database | Three sources ÷ database"
	b.printTable("What BI tools send, and metrics over time, in ms. A slow case runs once. PostgreSQL runs a case's own "+
		"statement over a plain view, or an equivalent where the name says so:", heads, withMeans(rows))
	b.printTable("The five worst on one source:", heads, worst(rows, 3))
	b.printTable("The five worst on three sources:", heads, worst(rows, 4))
}

var publicSchema = regexp.MustCompile(`\bpublic\b`)

// toolQuestions are the suite's answered BI cases. Its reference views would flatter the proxy, because their
// aggregates collect rows in arrays, so a case that is more than sums has an equivalent in plain SQL.
func (b bench) toolQuestions() (questions []question) {
	equivalents := map[string]string{}
	for _, c := range b.cases("equivalents.sql") {
		equivalents[c.Name] = c.SQL
	}
	for _, c := range b.cases("../../testdata/tpch/cases/bi.sql") {
		q := question{name: c.Name, sql: c.SQL, direct: publicSchema.ReplaceAllString(c.SQL, plainSchema), ordered: c.Ordered, any: c.Any}
		if sql, written := equivalents[c.Name]; written {
			q.name, q.direct = c.Name+", equivalent", sql
		}
		if c.Refused == "" {
			questions = append(questions, q)
		}
	}
	return questions
}

func worst(rows []row, column int) []row {
	sorted := slices.SortedFunc(slices.Values(rows), func(a, b row) int { return cmp.Compare(b.figures[column], a.figures[column]) })
	return sorted[:min(5, len(sorted))]
}
