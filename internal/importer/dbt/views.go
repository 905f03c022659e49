package dbt

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/sqlexpr"
)

const snapshotsDescription = "Semi-additive metrics. MetricFlow picks their date after a question's filters, and this view picks it " +
	"before them, so only metric_time can be compared with a value."

// views drafts every metric that can be carried, and the models that those read.
func (b *builder) views() {
	var plain, snapshots []*node
	for _, m := range b.metrics {
		n, err := b.node(m.Name, setting{})
		switch {
		case err != nil:
			b.draft.Omit(fmt.Sprint("metric ", m.Name), "%s", err)
			continue
		case n.has(func(n *node) bool { return n.Snapshot != "" }):
			snapshots = n.all(snapshots)
		default:
			plain = n.all(plain)
		}
		if n.has(func(n *node) bool { return n.spine }) {
			b.draft.Omit(fmt.Sprint("join_to_timespine of metric ", m.Name), "its values are carried, but a period without any rows is not added")
		}
	}
	b.view(&importer.View{Name: "metrics"}, plain, false)
	b.view(&importer.View{Name: "snapshots", Description: snapshotsDescription}, snapshots, true)
}

func (b *builder) view(v *importer.View, nodes []*node, closed bool) {
	var facts []*fact
	for _, n := range nodes {
		v.Metrics = append(v.Metrics, new(n.Metric))
		if n.fact != nil && !slices.Contains(facts, n.fact) {
			facts = append(facts, n.fact)
			b.declare(n.fact)
		}
	}
	if len(facts) == 0 {
		return
	}
	v.Model = facts[0].Name
	seen := map[string]bool{}
	for _, f := range facts {
		for _, name := range f.names {
			if !seen[name] {
				seen[name] = true
				b.dimension(v, name, facts, closed)
			}
		}
	}
	b.draft.Views = append(b.draft.Views, v)
}

// declare adds a fact's models and relationships to the draft, where it lacks them.
func (b *builder) declare(f *fact) {
	f.DeclareAny(f.table)
	models := []*importer.Model{f.Model}
	for _, j := range f.joins {
		models = append(models, j.to.Model)
		if !slices.ContainsFunc(b.draft.Relationships, func(r *importer.Relationship) bool { return reflect.DeepEqual(r, j.Relationship) }) {
			b.draft.Relationships = append(b.draft.Relationships, j.Relationship)
		}
	}
	for _, model := range models {
		if !slices.Contains(b.draft.Models, model) {
			b.draft.Models = append(b.draft.Models, model)
		}
	}
}

// reading is a dimension's expression for one fact.
type reading struct {
	sqlexpr.Expr
	fact *fact
	item item
}

func (b *builder) dimension(v *importer.View, name string, facts []*fact, closed bool) {
	readings := b.readings(name, facts)
	if len(readings) == 0 {
		return
	}
	// The first expression gives the dimension its type, which must hold the others.
	slices.SortStableFunc(readings, func(a, b reading) int { return cmp.Compare(b.Kind, a.Kind) })
	first := readings[0]
	d := &importer.Dimension{Name: name, Expr: first.SQL, Description: first.item.Description, Closed: closed}
	for _, r := range readings {
		if r.SQL != d.Expr {
			d.PerModel = append(d.PerModel, importer.Reading{Model: r.fact.Name, Expr: r.SQL})
		}
		for _, label := range r.item.labels {
			if !slices.Contains(d.Labels, label) {
				d.Labels = append(d.Labels, label)
			}
		}
	}
	if name == metricTime {
		v.Time, d.Description = name, "The time that each metric is aggregated along."
	}
	v.Dimensions = append(v.Dimensions, d)
}

func (b *builder) readings(name string, facts []*fact) (readings []reading) {
	for _, f := range facts {
		if f.items[name] == nil {
			continue
		}
		switch i, e, err := f.dimension(name); {
		case err != nil:
			b.draft.Omit(fmt.Sprintf("dimension %s of %s", name, f.of), "%s", err)
		case !f.overTime || !f.isTime(i) || name == metricTime:
			readings = append(readings, reading{e, f, i})
		}
	}
	return readings
}
