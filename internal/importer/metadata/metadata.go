// Package metadata is what the importers of metadata services share. A service describes the tables of
// many systems, and holds each metric as free text; only what the source confirms is carried.
package metadata

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/tables"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// Capabilities are those of each service.
var Capabilities = importer.Capabilities{Metrics: true, Relationships: true, Descriptions: true, Labels: true, Glossary: true}

// Entry is a service's record of a table.
type Entry struct {
	ID          string
	Name        []string // ends in the schema and the table
	Notes       tables.Notes
	ColumnNotes map[string]tables.Notes
	Key         []string
	ForeignKeys []ForeignKey

	table *tables.Table // nil unless it is carried
}

// ForeignKey points at an Entry, by its ID.
type ForeignKey struct {
	Columns   []string
	To        string
	ToColumns []string
}

// atSource drops the names of the service and the database, which the source's settings stand for.
func (e *Entry) atSource() []string { return e.Name[max(len(e.Name)-2, 0):] }

// Draft adds to a draft the entries that the source has, and the metrics over them.
func Draft(ctx context.Context, source importer.Source, draft *importer.Draft, entries []*Entry, metrics []Metric) error {
	if len(entries) == 0 {
		return errors.New("the server lists no tables: check the URL's parameters, and what the token may see")
	}
	carried, err := findTables(ctx, source, draft, entries)
	if err != nil {
		return err
	}
	link(draft, entries)
	for _, m := range metrics {
		if err := m.carry(entries); err != nil {
			draft.Omit("metric "+m.Name, "%s", err)
		}
	}
	tables.Draft(draft, carried)
	return nil
}

func findTables(ctx context.Context, source importer.Source, draft *importer.Draft, entries []*Entry) (carried []*tables.Table, _ error) {
	claims := map[string]int{}
	for _, e := range entries {
		claims[fmt.Sprintf("%q", e.atSource())]++
	}
	for _, e := range entries {
		found, err := importer.FindTable(ctx, source, e.atSource())
		switch _, unfit := errors.AsType[importer.Unfit](err); {
		case unfit, refusal.From(err).Name == refusal.SourceDenied:
			draft.Omit("table "+e.ID, "%s", err)
		case err != nil:
			return nil, err
		case claims[fmt.Sprintf("%q", e.atSource())] > 1:
			draft.Omit("table "+e.ID, "another entry has the same schema and name; say which is the source's by a parameter of the URL")
		default:
			e.table = &tables.Table{Table: found, Notes: e.Notes, ColumnNotes: e.ColumnNotes, Key: e.Key}
			carried = append(carried, e.table)
		}
	}
	return carried, nil
}

func link(draft *importer.Draft, entries []*Entry) {
	for _, e := range entries {
		if e.table == nil {
			continue
		}
		for _, key := range e.ForeignKeys {
			if i := slices.IndexFunc(entries, func(to *Entry) bool { return to.ID == key.To && to.table != nil }); i >= 0 {
				e.table.ForeignKeys = append(e.table.ForeignKeys, adapters.ForeignKey{Columns: key.Columns, To: entries[i].table.Name, ToColumns: key.ToColumns})
			} else {
				draft.Omit(fmt.Sprintf("foreign key %s (%s)", e.table, strings.Join(key.Columns, ", ")), "table %s is not carried", key.To)
			}
		}
	}
}
