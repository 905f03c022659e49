package pgregexp

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// A class is held as what Go writes between brackets.

func classRange(low, high rune) string { return fmt.Sprintf(`\x{%x}-\x{%x}`, low, high) }

func classOf(table *unicode.RangeTable) string {
	var out strings.Builder
	add := func(low, high, stride rune) {
		if stride == 1 {
			out.WriteString(classRange(low, high))
			return
		}
		for r := low; r <= high; r += stride {
			out.WriteString(classRange(r, r))
		}
	}
	for _, r := range table.R16 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	for _, r := range table.R32 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	return out.String()
}

func complement(class string) string {
	parsed, _ := syntax.Parse("[^"+class+"]", syntax.Perl)
	var out strings.Builder
	for i := 0; i < len(parsed.Rune); i += 2 {
		out.WriteString(classRange(parsed.Rune[i], parsed.Rune[i+1]))
	}
	return out.String()
}

// classes holds the named classes, and under their letters those of the escapes.
var classes = sync.OnceValue(func() map[string]string {
	alpha, space := `\pL\p{Nl}`+classOf(unicode.Other_Alphabetic), classOf(unicode.White_Space)
	word, graph := alpha+`0-9_`, `\pL\pM\pN\pP\pS\p{Cf}\p{Co}`
	return map[string]string{
		"alpha": alpha, "alnum": alpha + `0-9`, "word": word, "digit": `0-9`, "xdigit": `0-9a-fA-F`,
		"upper": `\p{Lu}` + classOf(unicode.Other_Uppercase), "lower": `\p{Ll}` + classOf(unicode.Other_Lowercase),
		"space": space, "blank": ` \t`, "cntrl": `\p{Cc}`, "ascii": `\x00-\x7f`,
		"punct": complement(complement(`\pP\pS`) + alpha), "graph": graph, "print": graph + `\p{Zs}`,
		`\d`: `0-9`, `\D`: complement(`0-9`), `\s`: space, `\S`: complement(space), `\w`: word, `\W`: complement(word),
	}
})

// between is the class of a range, with its other cases if case is ignored.
func (p *parser) between(low, high rune) string {
	var out strings.Builder
	out.WriteString(classRange(low, high))
	for r := low; p.caseBlind && r <= high; r++ {
		for _, other := range []rune{unicode.ToLower(r), unicode.ToUpper(r)} {
			if other < low || other > high {
				out.WriteString(classRange(other, other))
			}
		}
	}
	return out.String()
}

var (
	namedCharacters = map[rune]rune{'a': '\a', 'b': '\b', 'B': '\\', 'e': 0x1b, 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v'}
	hexEscape       = regexp.MustCompile(`^(?:u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|x[[:xdigit:]]+)`)
	errEscape       = invalid(`invalid escape \ sequence`)
)

// escape reads what follows a backslash: a character, or else a class.
func (p *parser) escape() (r rune, class string) {
	if m := p.takeMatch(hexEscape); m != nil {
		code, err := strconv.ParseInt(m[0][1:], 16, 32)
		if err == nil && code <= unicode.MaxRune {
			return rune(code), ""
		}
		p.fail(errEscape)
	}
	if p.rest == "" {
		p.fail(errEscape)
	}
	switch r = p.next(); {
	case strings.ContainsRune("dDsSwW", r):
		return 0, classes()[`\`+string(r)]
	case namedCharacters[r] != 0:
		return namedCharacters[r], ""
	case strings.ContainsRune("0123456789", r):
		p.fail(unsupported("a back-reference or an octal escape"))
	case strings.ContainsRune("cmMyY", r):
		p.fail(unsupported(`\` + string(r)))
	case r < unicode.MaxASCII && unicode.IsLetter(r):
		p.fail(errEscape)
	}
	return r, ""
}

func (p *parser) bracket() *node {
	class := ""
	if p.take("^") {
		if class = "^"; p.dotStops {
			class += `\n`
		}
	}
	for first := true; first || !p.take("]"); first = false {
		if p.rest == "" {
			return p.fail(invalid("brackets [] not balanced"))
		}
		if class += p.bracketItem(first); len(class) > maxSource {
			return p.fail(errTooComplex)
		}
	}
	return &node{source: "[" + class + "]"}
}

func (p *parser) atRangeDash() bool {
	return strings.HasPrefix(p.rest, "-") && !strings.HasPrefix(p.rest, "-]")
}

func (p *parser) bracketItem(first bool) string {
	stray := !first && p.atRangeDash()
	low, class := p.bracketMember()
	high := low
	if class == "" && p.atRangeDash() {
		p.next()
		high, class = p.bracketMember()
		stray = stray || class != "" || high < low
	}
	switch {
	case stray:
		p.fail(invalid("invalid character range"))
	case class == "":
		return p.between(low, high)
	}
	return class
}

var namedClass = regexp.MustCompile(`^\[:(.*?):\]`)

func (p *parser) bracketMember() (r rune, class string) {
	m := p.takeMatch(namedClass)
	switch {
	case m == nil && p.take(`\`):
		return p.escape()
	case m == nil && p.take("[:"):
		p.fail(invalid("brackets [] not balanced"))
	case m == nil && (p.take("[.") || p.take("[=")), m != nil && (m[1] == "<" || m[1] == ">"):
		p.fail(unsupported("a collating element, an equivalence class or a word boundary"))
	case m == nil:
		return p.next(), ""
	case p.caseBlind && (m[1] == "upper" || m[1] == "lower"):
		return 0, classes()["alpha"]
	case classes()[m[1]] == "" || m[1][0] == '\\':
		p.fail(invalid("invalid character class"))
	default:
		return 0, classes()[m[1]]
	}
	return 0, ""
}
