// Package nearest finds the names that a mistyped name may have meant.
package nearest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Names returns up to n of the known names, nearest first by edit distance, ignoring case. Ties are
// in byte order, so the order of known does not matter.
func Names(given string, known []string, n int) []string {
	given = strings.ToLower(given)
	distance := make(map[string]int, len(known))
	for _, name := range known {
		distance[name] = levenshtein.ComputeDistance(given, strings.ToLower(name))
	}
	names := slices.Compact(slices.SortedFunc(slices.Values(known), func(a, b string) int {
		return cmp.Or(cmp.Compare(distance[a], distance[b]), cmp.Compare(a, b))
	}))
	return names[:min(n, len(names))]
}
