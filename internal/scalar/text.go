package scalar

import (
	"strings"
	"unicode/utf8"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// substring takes a text, a start and perhaps a length. A start before the text uses up the length.
func substring(args []string) (string, error) {
	characters, start := []rune(args[0]), number(args[1])-1
	end := len(characters)
	if len(args) == 3 {
		length := number(args[2])
		if length < 0 {
			return "", refusal.Mistake(refusal.SubstringError, "negative substring length not allowed")
		}
		end = min(end, start+length)
	}
	if start = max(start, 0); start >= end {
		return "", nil
	}
	return string(characters[start:end]), nil
}

func splitPart(args []string) (string, error) {
	parts, n := args[:1], number(args[2])
	if args[1] != "" {
		parts = strings.Split(args[0], args[1])
	}
	switch {
	case n == 0:
		return "", refusal.Mistake(refusal.InvalidParameterValue, "field position must not be zero")
	case n > len(parts) || -n > len(parts):
		return "", nil
	case n < 0:
		return parts[len(parts)+n], nil
	}
	return parts[n-1], nil
}

// likeEscape rewrites a pattern so that a backslash is its escape.
func likeEscape(args []string) (string, error) {
	if utf8.RuneCountInString(args[1]) > 1 {
		return "", refusal.Mistake(refusal.InvalidEscapeSequence, "invalid escape string")
	}
	var out strings.Builder
	escaped := false
	for _, r := range args[0] {
		switch {
		case !escaped && string(r) == args[1]:
			out.WriteByte('\\')
			escaped = true
			continue
		case !escaped && r == '\\':
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		escaped = false
	}
	return out.String(), nil
}
