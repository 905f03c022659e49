package pgregexp

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

var (
	similarSymbols = map[rune]string{'%': ".*", '_': ".", '(': "(?:", '\\': `\\`, '.': `\.`, '^': `\^`, '$': `\$`}
	// The separators of substring(... SIMILAR ...): the first part is as short as it can be, the second as long.
	separators  = []string{"){1,1}?(", "){1,1}(?:"}
	bracketOpen = regexp.MustCompile(`^\[\^?\]?`)
)

// FromSimilar turns a pattern of SIMILAR TO into a regular expression. The escape may be empty.
func FromSimilar(pattern, escape string) (string, error) {
	if utf8.RuneCountInString(escape) > 1 {
		return "", refusal.Mistake(refusal.InvalidEscapeSequence, "invalid escape string")
	}
	var out strings.Builder
	brackets, separated := 0, 0
	for p := (parser{rest: pattern}); p.rest != ""; {
		switch {
		case escape != "" && brackets == 0 && p.take(escape+`"`):
			if separated == len(separators) {
				return "", refusal.Mistake(refusal.InvalidUseOfEscape, "SQL regular expression may not contain more than two escape-double-quote separators")
			}
			out.WriteString(separators[separated])
			separated++
		case escape != "" && p.take(escape):
			if p.rest != "" {
				out.WriteString(`\` + string(p.next()))
			}
		case brackets == 0 && p.rest[0] == '[':
			out.WriteString(p.takeMatch(bracketOpen)[0])
			brackets++
		default:
			r := p.next()
			if symbol, ok := similarSymbols[r]; ok && (brackets == 0 || r == '\\') {
				out.WriteString(symbol)
				continue
			}
			out.WriteRune(r)
			if r == '[' {
				brackets++
			} else if r == ']' && brackets > 0 {
				brackets--
			}
		}
	}
	return "^(?:" + out.String() + ")$", nil
}
