package pgregexp

import (
	"fmt"
	"slices"
	"strings"
)

// preference is a part's greediness, by "Regular Expression Matching Rules" in PostgreSQL's manual.
type preference uint8

const (
	indifferent preference = 0
	longest     preference = 1
	shortest    preference = 2
	mixed                  = longest | shortest
)

const unbounded = -1

// node is a part of a pattern.
type node struct {
	source  string // in Go's syntax, with no capturing groups
	prefers preference
	holds   preference // all those found in it
	// divide shares out a span that the node matches. It is nil where there is no group to get any.
	divide  func(text string, whole Span, groups []Span)
	machine machine
}

func (n *node) share(text string, whole Span, groups []Span) {
	if n.divide != nil {
		n.divide(text, whole, groups)
	}
}

func (n *node) matches(text string, whole Span) bool {
	return slices.Contains(n.ends(text, whole), whole.End)
}

// split is where n best ends, among the places from which rest matches the remainder.
func (n *node) split(text string, whole Span, rest *node, least int) int {
	ends := n.ends(text, whole)
	if n.prefers != shortest {
		slices.Reverse(ends)
	}
	return ends[slices.IndexFunc(ends, func(at int) bool { return at >= least && rest.matches(text, Span{at, whole.End}) })]
}

func firstOf(a, b preference) preference {
	if a != indifferent {
		return a
	}
	return b
}

func capture(inner *node, group int) *node {
	return &node{source: inner.source, prefers: inner.prefers, holds: inner.holds, divide: func(text string, whole Span, groups []Span) {
		groups[group] = whole
		inner.share(text, whole, groups)
	}}
}

func pair(left, right *node) *node {
	n := &node{source: left.source + right.source, prefers: firstOf(left.prefers, right.prefers), holds: left.holds | right.holds}
	if left.divide != nil || right.divide != nil {
		n.divide = func(text string, whole Span, groups []Span) {
			at := left.split(text, whole, right, whole.Start)
			left.share(text, Span{whole.Start, at}, groups)
			right.share(text, Span{at, whole.End}, groups)
		}
	}
	return n
}

// sequence lets a run of parts that have no groups and agree in greediness choose their length as one.
func sequence(parts []*node) *node {
	run := &node{}
	for i, part := range parts {
		if part.divide != nil || run.holds|part.holds == mixed {
			return pair(run, pair(part, sequence(parts[i+1:])))
		}
		run = pair(run, part)
	}
	return run
}

func alternatives(branches []*node) *node {
	if len(branches) == 1 {
		return branches[0]
	}
	n, sources := &node{prefers: longest, holds: longest}, make([]string, len(branches))
	for i, branch := range branches {
		sources[i], n.holds = branch.source, n.holds|branch.holds
	}
	n.source = "(?:" + strings.Join(sources, "|") + ")"
	if slices.ContainsFunc(branches, func(b *node) bool { return b.divide != nil }) {
		n.divide = func(text string, whole Span, groups []Span) {
			branches[slices.IndexFunc(branches, func(b *node) bool { return b.matches(text, whole) })].share(text, whole, groups)
		}
	}
	return n
}

func repeated(inner *node, least, most int, wants preference) *node {
	if most == 0 {
		return &node{}
	}
	n := &node{source: repeatSource(inner, least, most), prefers: firstOf(wants, inner.prefers), holds: wants | inner.holds}
	switch {
	case inner.divide == nil:
	case least > 0: // the groups are those of the last round
		earlier := &node{source: repeatSource(inner, least-1, oneFewer(most)), prefers: n.prefers}
		n.divide = pair(earlier, inner).divide
	default:
		n.divide = func(text string, whole Span, groups []Span) { shareLastRound(inner, most, text, whole, groups) }
	}
	return n
}

func repeatSource(inner *node, least, most int) string {
	if most == unbounded {
		return fmt.Sprintf("(?:%s){%d,}", inner.source, least)
	}
	return fmt.Sprintf("(?:%s){%d,%d}", inner.source, least, most)
}

func oneFewer(most int) int { return max(most-1, unbounded) }

// shareLastRound lets each round of an optional repetition choose its length in turn.
func shareLastRound(inner *node, most int, text string, whole Span, groups []Span) {
	if whole.Start == whole.End {
		if inner.prefers != shortest && inner.matches(text, whole) {
			inner.share(text, whole, groups)
		}
		return
	}
	var rest *node
	for at := whole.Start; at < whole.End; {
		if most = oneFewer(most); rest == nil || most != unbounded {
			rest = &node{source: repeatSource(inner, 0, most)}
		}
		whole.Start = at
		at = inner.split(text, whole, rest, at+1)
	}
	inner.share(text, whole, groups)
}
