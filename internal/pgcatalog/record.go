package pgcatalog

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
)

// record is a row by its columns' names. Each entry prints as the Text of its pgvalue.Value, and a
// column without one is blank.
type record map[string]any

func (r record) with(more record) record {
	merged := maps.Clone(r)
	maps.Copy(merged, more)
	return merged
}

func (t *table) row(r record) []pgvalue.Value {
	row := slices.Clone(t.blank)
	for i, c := range t.columns {
		if entry, ok := r[c.Name]; ok {
			row[i] = pgvalue.Value{Type: c.Type, Text: fmt.Sprint(entry)}
		}
	}
	return row
}

// fixedRecords groups a table's fixed rows by one column, the first time that it is asked.
func fixedRecords(name, key string) func(value any) []record {
	groups := sync.OnceValue(func() map[any][]record {
		t, groups := tables()[name], map[any][]record{}
		for _, row := range t.fixed() {
			r := record{}
			for i, v := range row {
				if !v.Null {
					r[t.columns[i].Name] = v.Text
				}
			}
			groups[r[key]] = append(groups[r[key]], r)
		}
		return groups
	})
	return func(value any) []record { return groups()[fmt.Sprint(value)] }
}
