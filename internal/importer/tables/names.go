package tables

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// maxNameBytes is where PostgreSQL cuts a name.
const maxNameBytes = 63

// names are those that are taken in one scope.
type names map[string]bool

// take returns the first choice that is free, or else the last with a number. Each is cut to fit.
func (taken names) take(choices ...string) string {
	var name string
	for i := 0; name == "" || taken[name]; i++ {
		suffix := ""
		if i >= len(choices) {
			suffix = "_" + strconv.Itoa(i-len(choices)+2)
		}
		choice := choices[min(i, len(choices)-1)]
		name = strings.ToValidUTF8(choice[:min(len(choice), maxNameBytes-len(suffix))], "") + suffix
	}
	taken[name] = true
	return name
}

var (
	hump      = regexp.MustCompile(`(\p{Ll}|\d)(\p{Lu})`)
	separator = regexp.MustCompile(`[^\pL\pN]+`)
)

// snake makes up a name that needs no quotes: Order and ShipDate give order_ship_date.
func snake(words ...string) string {
	split := hump.ReplaceAllString(strings.Join(words, "_"), "${1}_$2")
	return cmp.Or(strings.Trim(separator.ReplaceAllString(strings.ToLower(split), "_"), "_"), "unnamed")
}
