package tables

import (
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
)

// maxDimensions bounds what a view borrows, which in a dense schema is most of the database.
const maxDimensions = 200

type view struct {
	*importer.View
	names    names
	glossary glossary
}

// newView gives a table's columns their own names, and those that it looks up the roles on the way first.
func newView(n *node, words glossary) *importer.View {
	t := n.table
	v := view{&importer.View{Name: n.model.Name, Model: n.model.Name, Description: t.Notes.Description, Labels: t.Notes.Labels}, names{}, words}
	words.add(t.Notes.Terms, v.Name)
	for _, column := range t.columns {
		name := v.names.take(column.Name)
		v.addDimension(name, n, column, t.notesOn(column.Name))
		if v.Time == "" && column.Type.Kind.IsTime() {
			v.Time = name
		}
	}
	for _, m := range t.Metrics {
		name := v.names.take(m.Name, m.Name+"_metric")
		v.Metrics = append(v.Metrics, &importer.Metric{
			Name: name, Description: m.Notes.Description, Labels: m.Notes.Labels, Expr: m.Expr(n.model.Name), ZeroDenominator: m.ZeroDenominator,
		})
		words.add(m.Notes.Terms, v.Name+"."+name)
	}
	for _, p := range paths(n) {
		if len(v.Dimensions) >= maxDimensions {
			words.draft.Omit("the farthest lookups of view "+v.Name, "it has %d dimensions without them", len(v.Dimensions))
			break
		}
		v.borrow(p.to, snake(p.roles...))
	}
	return v.View
}

func (v view) addDimension(name string, n *node, column importer.Column, notes Notes) {
	n.model.Declare(column)
	v.Dimensions = append(v.Dimensions, &importer.Dimension{
		Name: name, Description: notes.Description, Labels: notes.Labels, Expr: importer.Reference(n.model.Name, column.Name),
	})
	v.glossary.add(notes.Terms, v.Name+"."+name)
}

// borrow adds the descriptive columns of a lookup. They keep their table's labels, which this view lacks.
func (v view) borrow(n *node, prefix string) {
	for _, column := range n.table.columns {
		if kind := column.Type.Kind; n.table.identifies(column.Name) || kind.IsNumber() && !kind.IsInteger() {
			continue
		}
		notes := n.table.notesOn(column.Name)
		notes.Labels = Union(notes.Labels, n.table.Notes.Labels)
		v.addDimension(v.names.take(snake(prefix, strings.TrimPrefix(snake(column.Name), prefix+"_"))), n, column, notes)
	}
}

// Union joins lists in order, without repeats.
func Union[T comparable](lists ...[]T) (all []T) {
	for _, item := range slices.Concat(lists...) {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}

// path is the one way from a view's model to another.
type path struct {
	roles []string
	to    *node
}

// paths lists them, shortest first.
func paths(from *node) []path {
	all := []path{{to: from}}
	for i := 0; i < len(all); i++ {
		for _, l := range all[i].to.lookups {
			all = append(all, path{append(slices.Clip(all[i].roles), l.role), l.to})
		}
	}
	return all[1:]
}

// glossary writes each term once, about everything that has it.
type glossary struct {
	draft   *importer.Draft
	entries map[Term]*importer.Term
}

func (g glossary) add(terms []Term, about string) {
	for _, term := range terms {
		if g.entries[term] == nil {
			g.entries[term] = &importer.Term{Term: term.Name, Definition: term.Definition}
			g.draft.Glossary = append(g.draft.Glossary, g.entries[term])
		}
		g.entries[term].About = append(g.entries[term].About, about)
	}
}
