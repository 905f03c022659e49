package tables

import (
	"context"
	"fmt"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// Listing is the provider behind `init`: it asks the source itself, and makes up a count for each table
// and a sum for each of its quantities.
type Listing struct{}

// Lister is the source that a Listing needs.
type Lister interface {
	List(ctx context.Context) ([]adapters.Table, error)
}

// Capabilities implements importer.Provider.
func (Listing) Capabilities() importer.Capabilities {
	return importer.Capabilities{Relationships: true, Descriptions: true}
}

// Read implements importer.Provider.
func (Listing) Read(ctx context.Context, source importer.Source) (*importer.Draft, error) {
	lister, ok := source.(Lister)
	if !ok {
		return nil, fmt.Errorf("source %s cannot list its tables", source.Name())
	}
	listed, err := lister.List(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing the tables of source %s: %w", source.Name(), err)
	}
	if len(listed) == 0 {
		return nil, fmt.Errorf("source %s has no table that its identity may read", source.Name())
	}
	draft := &importer.Draft{}
	var found []*Table
	for _, table := range listed {
		columns, err := source.Describe(ctx, table.Name)
		switch name := strings.Join(table.Name, "."); {
		case err == nil:
			found = append(found, fromListing(table, columns))
		case ctx.Err() != nil, refusal.From(err).Name == refusal.SourceUnavailable:
			return nil, fmt.Errorf("reading table %s of source %s: %w", name, source.Name(), err)
		default:
			draft.Omit("table "+name, "%s", err)
		}
	}
	Draft(draft, found)
	return draft, nil
}

func fromListing(listed adapters.Table, columns []adapters.Column) *Table {
	t := &Table{
		Table: &importer.Table{Name: listed.Name, Columns: columns}, Key: listed.Key, ForeignKeys: listed.ForeignKeys,
		Notes: Notes{Description: listed.Comment}, ColumnNotes: map[string]Notes{},
		Metrics: []Metric{{Name: "row_count", Expr: func(string) string { return "count(*)" }}},
	}
	for _, column := range columns {
		notes := Notes{Description: listed.ColumnComments[column.Name]}
		t.ColumnNotes[column.Name] = notes
		if _, err := t.Column(column.Name); err == nil && column.Type.Kind.IsNumber() && !t.identifies(column.Name) {
			t.Metrics = append(t.Metrics, Metric{Name: snake("total", column.Name), Notes: notes, Expr: func(model string) string {
				return "sum(" + importer.Reference(model, column.Name) + ")"
			}})
		}
	}
	return t
}
