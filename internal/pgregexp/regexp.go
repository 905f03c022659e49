// Package pgregexp matches PostgreSQL's advanced regular expressions, as under the pg_c_utf8 collation.
//
// A pattern is translated to Go's syntax, whose engine finds where a match starts and can end. What has
// no exact translation, such as a back-reference, is refused. The two engines share a match out among
// its groups by different rules, so that is done here.
package pgregexp

import (
	"iter"
	"regexp"
	"unicode/utf8"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// Regexp is a compiled pattern. It is safe for concurrent use.
type Regexp struct {
	root   *node
	groups int
	first  *regexp.Regexp
	later  *regexp.Regexp // takes one character before the match, so that anchors see their context
}

// Span is a range of bytes. Start is negative for a group that took no part in the match.
type Span struct{ Start, End int }

// Compile reads a pattern with flags such as "i". The flag g is its caller's.
func Compile(pattern, flags string) (*Regexp, error) {
	p := parser{rest: pattern}
	root, err := p.pattern(flags)
	if err != nil {
		return nil, err
	}
	r := &Regexp{root: root, groups: p.groups}
	if r.first, err = regexp.Compile(root.source); err == nil {
		r.later, err = regexp.Compile(`(?s:.)(?:` + root.source + `)`)
	}
	if err != nil {
		return nil, errTooComplex
	}
	r.first.Longest()
	r.later.Longest()
	return r, nil
}

// Matches reports whether any part of the text matches.
func (r *Regexp) Matches(text string) bool { return r.first.MatchString(text) }

// GroupCount is the number of capturing parentheses.
func (r *Regexp) GroupCount() int { return r.groups }

// All yields the matches that start at or after a byte, each after the one before.
func (r *Regexp) All(text string, from int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for from <= len(text) {
			match, found := r.find(text, from)
			if !found || !yield(match) {
				return
			}
			if from = match.End; match.Start == match.End {
				from += max(firstRuneSize(text[from:]), 1)
			}
		}
	}
}

func (r *Regexp) find(text string, from int) (match Span, found bool) {
	_, context := utf8.DecodeLastRuneInString(text[:from])
	engine, base := r.first, from-context
	if context > 0 {
		engine = r.later
	}
	at := engine.FindStringIndex(text[base:])
	if at == nil {
		return Span{}, false
	}
	match = Span{base + at[0], base + at[1]}
	if context > 0 {
		match.Start += firstRuneSize(text[match.Start:])
	}
	if r.root.prefers == shortest {
		match.End = r.root.ends(text, match)[0]
	}
	return match, true
}

// Groups returns a match, and then the span of each of its groups.
func (r *Regexp) Groups(text string, match Span) []Span {
	spans := make([]Span, 1+r.groups)
	for i := range spans {
		spans[i] = Span{-1, -1}
	}
	spans[0] = match
	r.root.share(text, match, spans)
	return spans
}

func firstRuneSize(text string) int {
	_, size := utf8.DecodeRuneInString(text)
	return size
}

var errTooComplex = invalid("regular expression is too complex")

func invalid(reason string) error {
	return refusal.Mistake(refusal.InvalidRegularExpression, "invalid regular expression: %s", reason)
}

func unsupported(what string) error {
	return refusal.New(refusal.SQLNotSupported, "%s is not supported in a regular expression", what)
}
