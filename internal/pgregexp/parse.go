package pgregexp

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

const (
	maxRepeat = 255
	// A node's source holds those of its parts, so these bound the memory of a compiled pattern.
	maxParts  = 5000
	maxGroups = 100
	maxDepth  = 50
	maxSource = 1 << 19
)

// parser keeps its first error, and then has nothing left to read.
type parser struct {
	rest                 string
	groups, parts, depth int
	written              int // bytes of source so far
	err                  error

	caseBlind   bool
	dotStops    bool // a dot and a negated bracket do not match a newline
	lineAnchors bool
	literal     bool
}

func (p *parser) fail(err error) *node {
	if p.err == nil {
		p.err = err
	}
	p.rest = ""
	return &node{}
}

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) takeMatch(pattern *regexp.Regexp) []string {
	m := pattern.FindStringSubmatch(p.rest)
	if m != nil {
		p.rest = p.rest[len(m[0]):]
	}
	return m
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return r
}

var embeddedFlags = regexp.MustCompile(`^\(\?([a-zA-Z]+)\)`)

func (p *parser) pattern(flags string) (*node, error) {
	p.setFlags(flags, func(flag rune) error {
		return refusal.Mistake(refusal.InvalidParameterValue, `invalid regular expression option: "%c"`, flag)
	})
	if !p.literal {
		p.readPrefix()
	}
	root := p.alternatives()
	if p.rest != "" {
		p.fail(errParentheses)
	}
	return root, p.err
}

func (p *parser) readPrefix() {
	if p.literal = p.take("***="); p.literal {
		return
	}
	p.take("***:")
	if m := p.takeMatch(embeddedFlags); m != nil {
		p.setFlags(m[1], func(rune) error { return invalid("invalid embedded option") })
	}
}

func (p *parser) setFlags(flags string, unknown func(rune) error) {
	for _, flag := range flags {
		switch flag {
		case 'i', 'c':
			p.caseBlind = flag == 'i'
		case 'n', 'm', 'p', 'w', 's':
			p.dotStops, p.lineAnchors = flag != 'w' && flag != 's', flag != 'p' && flag != 's'
		case 'q':
			p.literal = true
		case 't':
		case 'b', 'e', 'x':
			p.fail(unsupported("the flag " + string(flag)))
		default:
			p.fail(unknown(flag))
		}
	}
}

func (p *parser) alternatives() *node {
	branches := []*node{p.branch()}
	for p.take("|") {
		branches = append(branches, p.branch())
	}
	return alternatives(branches)
}

func (p *parser) branch() *node {
	var parts []*node
	for p.rest != "" && (p.literal || p.rest[0] != '|' && p.rest[0] != ')') {
		before := p.written
		part := p.part()
		if p.written = before + len(part.source); p.written > maxSource {
			return p.fail(errTooComplex)
		}
		parts = append(parts, part)
	}
	return sequence(parts)
}

var (
	errParentheses = invalid("parentheses () not balanced")
	errOperand     = invalid("quantifier operand invalid")

	quantifierStart = regexp.MustCompile(`^(?:[*+?]|\{\d)`)
	bounds          = regexp.MustCompile(`^\{(\d+)(,(\d*))?\}`)
)

func (p *parser) part() *node {
	if p.parts++; p.parts > maxParts || p.groups > maxGroups || p.depth > maxDepth {
		return p.fail(errTooComplex)
	}
	if p.literal {
		return p.character(p.next())
	}
	if source, ok := p.anchor(); ok {
		return &node{source: source}
	}
	if quantifierStart.MatchString(p.rest) {
		return p.fail(errOperand)
	}
	atom := p.atom()
	if !quantifierStart.MatchString(p.rest) {
		return atom
	}
	least, most, wants := p.quantifier()
	if p.take("?") && wants == longest {
		wants = shortest
	}
	return repeated(atom, least, most, wants)
}

func (p *parser) anchor() (source string, ok bool) {
	mode := "(?-m:"
	if p.lineAnchors {
		mode = "(?m:"
	}
	switch {
	case p.take("^"):
		return mode + "^)", true
	case p.take("$"):
		return mode + "$)", true
	case p.take(`\A`):
		return `\A`, true
	}
	return `\z`, p.take(`\Z`)
}

func (p *parser) quantifier() (least, most int, wants preference) {
	switch {
	case p.take("*"):
		return 0, unbounded, longest
	case p.take("+"):
		return 1, unbounded, longest
	case p.take("?"):
		return 0, 1, longest
	}
	if m := p.takeMatch(bounds); m != nil {
		least, _ = strconv.Atoi(m[1])
		most, _ = strconv.Atoi(m[3])
		switch {
		case least > maxRepeat || most > maxRepeat:
		case m[2] == "":
			return least, least, indifferent
		case m[3] == "":
			return least, unbounded, longest
		case least <= most:
			return least, most, longest
		}
	}
	p.fail(invalid("invalid repetition count(s)"))
	return 0, 0, indifferent
}

var lookaround = regexp.MustCompile(`^\?(?:<?[=!]|#)`)

func (p *parser) atom() *node {
	switch r := p.next(); {
	case r == '(' && lookaround.MatchString(p.rest):
		return p.fail(unsupported("a lookahead, a lookbehind or a comment"))
	case r == '(' && p.take("?:"):
		return p.enclosed()
	case r == '(':
		p.groups++
		group := p.groups
		return capture(p.enclosed(), group)
	case r == '[':
		return p.bracket()
	case r == '.' && p.dotStops:
		return &node{source: `[^\n]`}
	case r == '.':
		return &node{source: `(?s:.)`}
	case r == '\\':
		r, class := p.escape()
		if class != "" {
			return &node{source: "[" + class + "]"}
		}
		return p.character(r)
	default:
		return p.character(r)
	}
}

func (p *parser) enclosed() *node {
	p.depth++
	inner := p.alternatives()
	if p.depth--; !p.take(")") {
		return p.fail(errParentheses)
	}
	return inner
}

func (p *parser) character(r rune) *node { return &node{source: "[" + p.between(r, r) + "]"} }
