package scalar

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// ofText is a function of one text that cannot fail.
func ofText(f func(string) string) func([]string) (string, error) {
	return func(args []string) (string, error) { return f(args[0]), nil }
}

func initcap(text string) string {
	inWord := false
	return strings.Map(func(r rune) rune {
		follows := inWord
		if inWord = r >= '0' && r <= '9' || unicode.In(r, unicode.L, unicode.Nl, unicode.Other_Alphabetic); follows {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, text)
}

// reverse parts an accent from its letter, as PostgreSQL does and DuckDB does not.
func reverse(text string) string {
	characters := []rune(text)
	slices.Reverse(characters)
	return string(characters)
}

func chr(args []string) (string, error) {
	switch code := rune(number(args[0])); {
	case code < 0:
		return "", refusal.Mistake(refusal.InvalidParameterValue, "character number must be positive")
	case code == 0 || !utf8.ValidRune(code):
		return "", refusal.Mistake(refusal.ProgramLimitExceeded, "requested character not valid for encoding: %d", code)
	default:
		return string(code), nil
	}
}
