package pgregexp

import (
	"errors"
	"strings"
	"testing"
)

// Package scalar compares the matches with PostgreSQL's.

func TestOversizedPatternsAreRefused(t *testing.T) {
	for name, pattern := range map[string]string{
		"long":     strings.Repeat("a", maxParts+1),
		"groups":   strings.Repeat("(a)", 2*maxGroups),
		"deep":     strings.Repeat("(?:", 2*maxDepth) + strings.Repeat(")", 2*maxDepth),
		"classes":  strings.Repeat(`\W|`, 200),
		"bracket":  "[" + strings.Repeat(`\W`, 200) + "]",
		"repeated": "(a{200}){200}",
	} {
		if _, err := Compile(pattern, ""); !errors.Is(err, errTooComplex) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
