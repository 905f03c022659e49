package pgregexp

import (
	"regexp/syntax"
	"sync"
	"unicode/utf8"
)

// machine is a node's program, compiled when it is first needed.
type machine struct {
	once    sync.Once
	program *syntax.Prog
}

func (n *node) program() *syntax.Prog {
	n.machine.once.Do(func() {
		parsed, _ := syntax.Parse(n.source, syntax.Perl) // the whole pattern has compiled
		n.machine.program, _ = syntax.Compile(parsed.Simplify())
	})
	return n.machine.program
}

// ends lists, in order, every place within the span at which a match from its start can end. Package
// regexp gives only one of them.
func (n *node) ends(text string, within Span) (ends []int) {
	program := n.program()
	visited := make([]int, len(program.Inst)) // one more than the place of the latest visit
	threads := []uint32{uint32(program.Start)}
	for at := within.Start; len(threads) > 0 && at <= within.End; {
		before, next, size := around(text, at)
		var advanced []uint32
		for len(threads) > 0 {
			pc := threads[len(threads)-1]
			if threads = threads[:len(threads)-1]; visited[pc] == at+1 {
				continue
			}
			visited[pc] = at + 1
			switch step := &program.Inst[pc]; step.Op {
			case syntax.InstMatch:
				ends = append(ends, at)
			case syntax.InstAlt, syntax.InstAltMatch:
				threads = append(threads, step.Out, step.Arg)
			case syntax.InstNop, syntax.InstEmptyWidth:
				if step.Op == syntax.InstNop || step.MatchEmptyWidth(before, next) {
					threads = append(threads, step.Out)
				}
			default:
				if size > 0 && step.MatchRune(next) {
					advanced = append(advanced, step.Out)
				}
			}
		}
		threads, at = advanced, at+size
	}
	return ends
}

// around returns the characters on both sides of a place, with -1 for the edge of the text.
func around(text string, at int) (before, next rune, size int) {
	before, next = -1, -1
	if at > 0 {
		before, _ = utf8.DecodeLastRuneInString(text[:at])
	}
	if at < len(text) {
		next, size = utf8.DecodeRuneInString(text[at:])
	}
	return before, next, size
}
