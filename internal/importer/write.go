package importer

import (
	"fmt"
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// write lays the draft out as a catalog whose models are on the source.
func (d *Draft) write(source string) *page {
	top := section{page: &page{}}
	top.line("# A draft. Review it before you serve it.")
	if len(d.Omitted) > 0 {
		top.line("#")
		top.line("# Not carried:")
	}
	for _, omission := range d.Omitted {
		top.line("#   " + omission.String())
	}
	each(top, "models", &d.Models, func(s section, m *Model, remove func()) { m.write(s.of("model "+m.Name, remove), source) })
	each(top, "relationships", &d.Relationships, func(s section, r *Relationship, remove func()) { r.write(s, remove) })
	each(top, "views", &d.Views, func(s section, v *View, remove func()) { v.write(s.of("view "+v.Name, remove)) })
	if len(d.Glossary) > 0 {
		knowledge := top.of("the glossary", func() { d.Glossary = nil }).open("knowledge")
		each(knowledge, "glossary", &d.Glossary, func(s section, t *Term, remove func()) { t.write(s.of("term "+t.Term, remove)) })
	}
	return top.page
}

// each writes a list's items under a key, and gives each the means of its removal.
func each[T comparable](s section, key string, items *[]T, write func(s section, item T, remove func())) {
	if len(*items) == 0 {
		return
	}
	s = s.open(key)
	for _, item := range *items {
		write(s, item, func() { *items = slices.DeleteFunc(*items, func(other T) bool { return other == item }) })
	}
}

func (m *Model) write(s section, source string) {
	s = s.open(m.Name)
	s.text("description", m.Description)
	s.text("source", source)
	s.text("table", dotted(m.Table...))
	s.list("key", m.Key)
	each(s, "columns", &m.Columns, func(s section, c Column, remove func()) {
		s.of("column "+m.Name+"."+c.Name, remove).text(c.Name, c.Type.String())
	})
}

func (r *Relationship) write(s section, remove func()) {
	s.of(fmt.Sprintf("relationship from %s to %s", r.From, r.To), remove).
		line(fmt.Sprintf("- {from: %s, to: %s}", end(r.From, r.FromColumns), end(r.To, r.ToColumns)))
}

func end(model string, columns []string) string {
	names := tree.Map(columns, func(column string) string { return dotted(model, column) })
	if len(names) == 1 {
		return item(names[0])
	}
	return flowList(names)
}

func (v *View) write(s section) {
	s = s.open(v.Name)
	describe(s, v.Description, &v.Labels)
	s.text("model", v.Model)
	s.of("the time dimension of view "+v.Name, func() { v.Time = "" }).text("time", v.Time)
	s.text("where", v.Where)
	each(s, "dimensions", &v.Dimensions, func(s section, d *Dimension, remove func()) { d.write(s.of("dimension "+v.Name+"."+d.Name, remove)) })
	each(s, "metrics", &v.Metrics, func(s section, m *Metric, remove func()) { m.write(s.of("metric "+v.Name+"."+m.Name, remove)) })
}

func describe(s section, description string, labels *[]string) {
	s.text("description", description)
	s.of("the labels of "+s.part.what, func() { *labels = nil }).list("labels", *labels)
}

func (d *Dimension) write(s section) {
	s = s.open(d.Name)
	describe(s, d.Description, &d.Labels)
	whole := s.part
	s.of(whole.what, func() {
		if len(d.PerModel) == 0 {
			whole.remove()
			return
		}
		d.Expr, d.PerModel = d.PerModel[0].Expr, d.PerModel[1:]
	}).text("expr", d.Expr)
	each(s, "per_model", &d.PerModel, func(s section, r Reading, remove func()) {
		s.of(whole.what+" for model "+r.Model, remove).text(r.Model, r.Expr)
	})
	if !d.Closed {
		s.text("filter", "open")
	}
}

func (m *Metric) write(s section) {
	s = s.open(m.Name)
	describe(s, m.Description, &m.Labels)
	s.text("expr", m.Expr)
	s.text("model", m.Model)
	s.text("zero_denominator", string(m.ZeroDenominator))
	s.text("snapshot", m.Snapshot)
	s.text("cumulative", m.Cumulative)
	s.text("offset", m.Offset)
	s.list("grains", m.Grains)
	if m.Hidden {
		s.line("hidden: true")
	}
}

func (t *Term) write(s section) {
	s.line("- term: " + scalar(t.Term))
	s.depth++
	s.text("definition", t.Definition)
	each(s, "about", &t.About, func(s section, about string, remove func()) {
		s.of(s.part.what+" about "+about, remove).line("- " + scalar(about))
	})
}
