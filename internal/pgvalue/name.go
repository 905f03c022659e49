package pgvalue

import (
	"regexp"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

var namePart = regexp.MustCompile(`^\s*(?:"((?:[^"]|"")+)"|([A-Za-z_[:^ascii:]][\w$[:^ascii:]]*))\s*(\.|$)`)

// ParseName splits a qualified name into its parts. One without quotes goes to lower case.
func ParseName(name string) ([]string, error) {
	var parts []string
	for rest := name; ; {
		match := namePart.FindStringSubmatch(rest)
		if match == nil {
			return nil, refusal.Mistake(refusal.InvalidParameterValue, "string is not a valid identifier: %q", name)
		}
		parts = append(parts, strings.ReplaceAll(match[1], `""`, `"`)+strings.Map(lowerASCII, match[2]))
		if rest = rest[len(match[0]):]; match[3] == "" {
			return parts, nil
		}
	}
}

func lowerASCII(r rune) rune {
	if r >= 'A' && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}
