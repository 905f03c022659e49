package nearest_test

import (
	"slices"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/nearest"
)

func TestNames(t *testing.T) {
	for _, c := range []struct {
		name, given string
		known, want []string
	}{
		{"nearest first", "revenu", []string{"status", "region", "revenue"}, []string{"revenue", "region"}},
		{"case is ignored", "REGION", []string{"REGIONS", "region"}, []string{"region", "REGIONS"}},
		{"ties are in byte order", "x", []string{"c", "b", "a"}, []string{"a", "b"}},
		{"a repeated name counts once", "a", []string{"a", "b", "a"}, []string{"a", "b"}},
		{"nothing is known", "a", nil, nil},
	} {
		if got := nearest.Names(c.given, c.known, 2); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
