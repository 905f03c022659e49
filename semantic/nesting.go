package semantic

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

const (
	maxStatementBytes = 2 << 20
	// maxNesting keeps the parser, which recurses in C, far from the end of its stack.
	maxNesting = 1000
)

// level bounds the depth of the syntax tree between one pair of brackets. Every operator or keyword
// may nest what stands next to it, but not across a comma or another separator of a flat list.
type level struct {
	chained  int // set operations and joins, which nest across separators
	run      int // operators and keywords since the last separator
	inner    int // the deepest brackets since the last separator
	deepest  int // of the runs before
	betweens int // BETWEENs that still wait for their AND
}

func (l *level) depth() int { return l.chained + max(l.deepest, l.run+l.inner) }

func (l *level) separate() { l.deepest, l.run, l.inner = max(l.deepest, l.run+l.inner), 0, 0 }

// checkNesting refuses, before it is parsed, text that could nest deeper than maxNesting.
func checkNesting(tokens []*pg.ScanToken) error {
	open := []level{{}}
	for _, token := range tokens {
		top := &open[len(open)-1]
		switch token.Token {
		case pg.Token_ASCII_40, pg.Token_ASCII_91, pg.Token_CASE:
			top.run++
			open = append(open, level{})
		case pg.Token_ASCII_41, pg.Token_ASCII_93, pg.Token_END_P:
			if len(open) > 1 {
				open = open[:len(open)-1]
				open[len(open)-1].inner = max(open[len(open)-1].inner, top.depth())
			}
		default:
			top.count(token)
		}
		if len(open)+open[len(open)-1].depth() > maxNesting {
			return refusal.New(refusal.StatementTooComplex, "the statement nests deeper than %d levels", maxNesting)
		}
	}
	return nil
}

func (l *level) count(token *pg.ScanToken) {
	switch token.Token {
	case pg.Token_UNION, pg.Token_INTERSECT, pg.Token_EXCEPT, pg.Token_JOIN:
		l.chained++
		l.separate()
	case pg.Token_ASCII_44, pg.Token_ASCII_59, pg.Token_OR, pg.Token_WHEN:
		l.separate()
	case pg.Token_BETWEEN:
		l.betweens++
		l.run++
	case pg.Token_AND:
		if l.betweens > 0 {
			l.betweens--
		} else {
			l.separate()
		}
	case pg.Token_IDENT, pg.Token_PARAM:
	default:
		if !isValue(token) && !isComment(token) {
			l.run++
		}
	}
}
