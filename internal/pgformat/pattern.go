// Package pgformat reads and writes values by the patterns of to_char, to_date and to_timestamp, as
// PostgreSQL does in the C locale. A pattern that it does not implement is refused, never guessed at.
package pgformat

import (
	"strings"
	"unicode/utf8"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// token is a keyword of a pattern, or else one character that stands for itself.
type token struct {
	keyword string // in upper case
	text    string // as it was written
	quoted  bool
	prefix  string // FM or TM
	suffix  string // TH or th
}

// vocabulary holds the keywords of one kind of pattern, each before those that it starts with.
type vocabulary struct {
	keywords, prefixes, suffixes []string
}

// spellings lists each word in upper and in lower case.
func spellings(words string) []string { return strings.Fields(words + " " + strings.ToLower(words)) }

func cutAny(text string, words []string) (word, rest string) {
	for _, word := range words {
		if rest, ok := strings.CutPrefix(text, word); ok {
			return word, rest
		}
	}
	return "", text
}

func cutRune(text string) (first, rest string) {
	_, size := utf8.DecodeRuneInString(text)
	return text[:size], text[size:]
}

func (v vocabulary) split(pattern string) (tokens []token) {
	for pattern != "" {
		var t token
		t.prefix, pattern = cutAny(pattern, v.prefixes)
		if t.text, pattern = cutAny(pattern, v.keywords); t.text == "" {
			tokens, pattern = appendLiteral(tokens, pattern)
			continue
		}
		t.suffix, pattern = cutAny(pattern, v.suffixes)
		t.keyword, t.prefix = strings.ToUpper(t.text), strings.ToUpper(t.prefix)
		tokens = append(tokens, t)
	}
	return tokens
}

// appendLiteral takes one character, or all of those between double quotes.
func appendLiteral(tokens []token, pattern string) (_ []token, rest string) {
	rest, quoted := strings.CutPrefix(pattern, `"`)
	for rest != "" {
		var c string
		switch c, rest = cutRune(rest); {
		case quoted && c == `"`:
			return tokens, rest
		case c == `\` && rest != "" && (quoted || rest[0] == '"'):
			c, rest = cutRune(rest)
		}
		if tokens = append(tokens, token{text: c, quoted: quoted}); !quoted {
			break
		}
	}
	return tokens, rest
}

func unsupported(what, where string) error {
	return refusal.New(refusal.SQLNotSupported, "%s is not supported in a pattern for %s", what, where)
}
