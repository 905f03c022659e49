package yamlfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Position is a place in a file. Line counts from 1, and is 0 for the file as a whole.
type Position struct {
	File string
	Line int
}

// Place writes the position as file:line. It is not String, which every type that embeds a Position
// would then print as.
func (p Position) Place() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Problem is one thing that is wrong, and what to do about it. An UnmarshalText method may return
// one with no Position, to give its own fix.
type Problem struct {
	Position
	Message, Fix string
}

func (p Problem) Error() string {
	return fmt.Sprintf("%s: %s. Fix: %s", p.Place(), strings.TrimSuffix(p.Message, "."), p.Fix)
}

// Problems collects everything that is wrong, so that one run reports it all.
type Problems []Problem

// Add records a problem.
func (p *Problems) Add(at Position, message, fix string) {
	*p = append(*p, Problem{at, message, fix})
}

// Err returns nil, or the distinct problems in order of file and line, as a Problems.
func (p Problems) Err() error {
	if len(p) == 0 {
		return nil
	}
	var distinct Problems
	seen := map[Problem]bool{}
	for _, problem := range p {
		if !seen[problem] {
			seen[problem] = true
			distinct = append(distinct, problem)
		}
	}
	slices.SortStableFunc(distinct, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return distinct
}

func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = problem.Error()
	}
	return strings.Join(lines, "\n")
}
