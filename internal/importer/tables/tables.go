// Package tables drafts a catalog from tables and their keys, whether a source itself lists them or a
// metadata service does.
//
// Each table becomes a model and a view. Each foreign key becomes a relationship, and lends the view the
// descriptive columns of the table that it leads to.
package tables

import (
	"maps"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/internal/importer"
)

// Table is a table that the source has, and what is known of it.
type Table struct {
	*importer.Table
	Notes       Notes
	ColumnNotes map[string]Notes
	Key         []string
	ForeignKeys []adapters.ForeignKey // each To is the Name of another Table
	Metrics     []Metric

	columns []importer.Column // those that a catalog can declare
}

// Notes is what people have written about something.
type Notes struct {
	Description string
	Labels      []string
	Terms       []Term
}

// Term is an entry of a glossary.
type Term struct{ Name, Definition string }

// AddTerm makes a label of a term that has no definition, which can only be there to classify.
func (n *Notes) AddTerm(name, definition string) {
	if definition == "" {
		n.Labels = append(n.Labels, name)
	} else {
		n.Terms = append(n.Terms, Term{name, definition})
	}
}

// Metric is a number over the rows of one table.
type Metric struct {
	Name  string
	Notes Notes
	// Expr writes the metric, given the name of the table's model.
	Expr            func(model string) string
	ZeroDenominator importer.ZeroDenominator
}

func (t *Table) String() string { return strings.Join(t.Name, ".") }

// Draft adds the tables to a draft. Where two would have one name, the first keeps it.
func Draft(d *importer.Draft, tables []*Table) {
	g := &graph{draft: d, names: names{}, tables: map[string]*node{}}
	var own []*node
	for _, t := range tables {
		if t.findColumns(d); len(t.columns) > 0 {
			own = append(own, g.addTable(t))
		} else {
			d.Omit("table "+t.String(), "it has no column that a catalog can declare")
		}
	}
	g.relate()
	words := glossary{draft: d, entries: map[Term]*importer.Term{}}
	for _, n := range own {
		d.Views = append(d.Views, newView(n, words))
	}
}

func (t *Table) findColumns(d *importer.Draft) {
	for _, described := range t.Columns {
		if column, err := t.Column(described.Name); err != nil {
			d.Omit("column "+t.String()+"."+described.Name, "%s", err)
		} else {
			t.columns = append(t.columns, column)
		}
	}
}

// resolve spells columns as the source does.
func (t *Table) resolve(names []string) (spelled []string, err error) {
	for _, name := range names {
		column, err := t.Column(name)
		if err != nil {
			return nil, err
		}
		spelled = append(spelled, column.Name)
	}
	return spelled, nil
}

// notesOn allows for services that change a name's letter case.
func (t *Table) notesOn(column string) Notes {
	if notes, ok := t.ColumnNotes[column]; ok {
		return notes
	}
	for _, name := range slices.Sorted(maps.Keys(t.ColumnNotes)) {
		if strings.EqualFold(name, column) {
			return t.ColumnNotes[name]
		}
	}
	return Notes{}
}

// identifies reports whether a column tells rows apart, and so neither describes nor measures them.
func (t *Table) identifies(column string) bool {
	has := func(columns []string) bool {
		return slices.ContainsFunc(columns, func(c string) bool { return strings.EqualFold(c, column) })
	}
	return has(t.Key) || strings.HasSuffix("_"+snake(column), "_id") ||
		slices.ContainsFunc(t.ForeignKeys, func(k adapters.ForeignKey) bool { return has(k.Columns) })
}
