package bench_test

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/conformance"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// question is one statement over the views, and the same in SQL over the tables.
type question struct {
	name, sql, direct string
	ordered           bool
	any               int // where not 0, any so many of direct's rows will do
}

func (b bench) cases(file string) []conformance.Case {
	cases, err := conformance.ParseCases(b.testdata(file))
	b.must(err)
	return cases
}

func (b bench) questionsIn(file string) []question {
	return tree.Map(b.cases(file), func(c conformance.Case) question {
		return question{name: c.Name, sql: c.SQL, direct: c.Means, ordered: c.Ordered}
	})
}

func (b bench) question(id string) question {
	questions := b.questionsIn("questions.sql")
	return questions[slices.IndexFunc(questions, func(q question) bool { return q.id() == id })]
}

// picked drops the questions that the flag leaves out.
func (b bench) picked(questions []question) []question {
	return slices.DeleteFunc(questions, func(q question) bool { return !b.questions.MatchString(q.id()) })
}

func (b bench) named(ids ...string) []question { return b.picked(tree.Map(ids, b.question)) }

// id is the start of a name such as "F1, one day by segment".
func (q question) id() string {
	id, _, _ := strings.Cut(q.name, ",")
	return id
}

// contender is a system that answers questions. One with no way to ask has been left out.
type contender struct {
	name string
	ask  func(context.Context, question, *answer) error
}

func (b bench) direct(name, url string) contender {
	s := b.connect(url)
	return contender{name, func(ctx context.Context, q question, into *answer) error {
		if q.any != 0 {
			q.direct += fmt.Sprint(" limit ", q.any)
		}
		return s.simple(ctx, q.direct, into)
	}}
}

func (b bench) oneDatabase() contender { return b.direct("one database", b.databaseURL(whole)) }

func (b bench) proxied(name string, d deployment) contender {
	s := b.connect(b.serve(d).url)
	return contender{name, func(ctx context.Context, q question, into *answer) error { return s.simple(ctx, q.sql, into) }}
}

// compare returns the median milliseconds of the reference, and then of the others. One that fails, or whose
// first answer is not the reference's, fails the test and has no time.
func (b bench) compare(q question, reference contender, others ...contender) []float64 {
	want := new(answer)
	laps := []lap{b.answering(q, reference, func(first *answer) error {
		if q.any == 0 {
			want = first
			return nil
		}
		want.keep = true
		return reference.ask(b.ctx, question{direct: q.direct}, want)
	})}
	for _, c := range others {
		laps = append(laps, b.answering(q, c, func(first *answer) error { return first.check(q, want) }))
	}
	return b.race(laps...)
}

func (b bench) answering(q question, c contender, onFirst func(*answer) error) lap {
	return func(round int) float64 {
		if c.ask == nil {
			return missing
		}
		got := &answer{keep: round == 0}
		took, err := clock(func() error { return c.ask(b.ctx, q, got) })
		if err == nil && round == 0 {
			err = onFirst(got)
		}
		if err != nil {
			b.Errorf("%s, %s: %v", q.id(), c.name, err)
			c.ask, took = nil, missing
		}
		return took
	}
}
