package semantic

import (
	"fmt"
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

func (l *loader) view(entry yamlfile.Entry[viewEntry]) {
	written, owner := entry.Value, fmt.Sprintf("view %q", entry.Name)
	if !l.required(written.Model, "model", owner, "NAME") {
		return
	}
	m := l.modelNamed(written.Model.Value, written.Model.Position)
	if m == nil {
		return
	}
	before := len(l.problems)
	v := &view{name: entry.Name, description: written.Description, facts: []*reach{l.reach(m)}, audience: l.audience(written.Audience)}
	v.metricsFirst = written.Metrics.IsSet() && written.Dimensions.IsSet() && written.Metrics.Line < written.Dimensions.Line
	l.bundle.views[v.name] = v
	l.certify("view", v.name, m.Name, written.Time.Value, fmt.Sprintf("%q %t", v.audience, v.metricsFirst), written.Description)

	metrics := distinct(l, "metric", written.Metrics.Value)
	l.metrics(v, metrics)
	for i, d := range distinct(l, "dimension", written.Dimensions.Value) {
		if slices.ContainsFunc(metrics, func(m yamlfile.Entry[metricEntry]) bool { return m.Name == d.Name }) {
			l.report(d.Position, "rename one of them", "%s has both a dimension and a metric named %q", owner, d.Name)
		}
		l.dimension(v, i, d)
	}
	l.timeDimension(v, written)
	l.timeReaches(v, metrics, written.Time)
	if written.Where.IsSet() {
		l.where(v, written.Where)
	}
	if len(metrics)+len(written.Dimensions.Value) == 0 {
		l.report(entry.Position, "add `dimensions` or `metrics`", "%s has no columns", owner)
	}
	if len(l.problems) == before {
		for _, entry := range metrics {
			l.anchors(v, entry)
		}
	}
}

func bindValue(b *binder, node *pg.Node) tree.Expr {
	return b.typed(b.clause(node, (&scope{}).plain("a dimension")))
}

func (l *loader) where(v *view, written word) {
	v.where = l.define(written.Value, definition{at: written.Position}, []string{"where of view", v.name}, func(b *binder, node *pg.Node) tree.Expr {
		return b.rowCondition(node, (&scope{}).plain("a view's where"))
	})
	for _, fact := range v.facts {
		l.reachable(fact, v.where, written.Position)
	}
}

// reachable reports a model that e reads, and that the fact has no one path to.
func (l *loader) reachable(fact *reach, e tree.Expr, at yamlfile.Position) bool {
	m, tied := fact.obstacle(e)
	switch {
	case tied:
		l.report(at, "declare the table once for each of its roles, as separate models",
			"two equally short paths lead from model %q to model %q", fact.model.Name, m.Name)
	case m != nil:
		l.report(at, "add a relationship whose `from` is on the way from the first", "no many-to-one path leads from model %q to model %q", fact.model.Name, m.Name)
	}
	return m == nil
}

func (l *loader) dimension(v *view, index int, entry yamlfile.Entry[dimensionEntry]) {
	written, path := entry.Value, []string{"dimension", v.name + "." + entry.Name}
	if !l.required(written.Expr, "expr", fmt.Sprintf("dimension %q", entry.Name), "MODEL.COLUMN") {
		return
	}
	e := l.define(written.Expr.Value, definition{at: written.Expr.Position}, path, bindValue)
	if e == nil {
		return
	}
	d := &dimension{name: entry.Name, description: written.Description, column: l.bundle.ids.New(e.Type()), exprs: map[*reach]tree.Expr{}}
	v.dimensions = append(v.dimensions, d)
	for _, other := range written.PerModel {
		l.perModel(v, d, other, path)
	}
	reached := false
	for _, fact := range v.facts {
		if m, tied := fact.obstacle(e); d.exprs[fact] == nil && (m == nil || tied) {
			l.reachable(fact, e, written.Expr.Position)
			d.exprs[fact], reached = e, true
		}
	}
	if !reached && len(d.exprs) < len(v.facts) {
		l.reachable(v.facts[0], e, written.Expr.Position)
	}
	l.filterRule(d, written)
	allowed := slices.Sorted(slices.Values(tree.Map(d.allowed, func(v pgvalue.Value) string { return v.Text })))
	l.certify(append(path, strconv.Itoa(index), fmt.Sprintf("%t %q", d.open, allowed), written.Description)...)
}

func (l *loader) perModel(v *view, d *dimension, entry yamlfile.Entry[string], path []string) {
	i := slices.IndexFunc(v.facts, func(fact *reach) bool { return fact.model.Name == entry.Name })
	if i < 0 {
		l.report(entry.Position, "name the model of one of the view's metrics", "model %q is not a fact of view %q", entry.Name, v.name)
		return
	}
	e := l.define(entry.Value, definition{at: entry.Position}, slices.Concat(path, []string{"for", entry.Name}), func(b *binder, node *pg.Node) tree.Expr {
		e, t := bindValue(b, node), d.column.T
		if from := e.Type(); !implicit(from.Kind, t.Kind) || from.Scale > t.Scale {
			b.fail(nowhere, refusal.Mistake(refusal.DatatypeMismatch, "it is a %s, but the dimension is a %s", from, t).WithHint("cast it"))
		}
		return b.convert(e, t)
	})
	if e != nil && l.reachable(v.facts[i], e, entry.Position) {
		d.exprs[v.facts[i]] = e
	}
}

func (l *loader) filterRule(d *dimension, written dimensionEntry) {
	d.open = written.Filter.IsSet()
	if d.open && written.Filter.Value != "open" {
		l.report(written.Filter.Position, "write `filter: open`, or remove the key", "a dimension's filter cannot be %q", written.Filter.Value)
	}
	values := written.AllowedValues
	if values.IsSet() && (d.open || len(values.Value) == 0) {
		l.report(values.Position, "list the values, or write `filter: open`, but not both", "the allowed values of dimension %q would have no effect", d.name)
	}
	for _, value := range values.Value {
		parsed, err := pgvalue.Parse(d.column.T, value.Value, pgvalue.Clock{})
		if err != nil {
			l.report(value.Position, "list values of type "+d.column.T.Kind.String(), "%s", err)
		}
		d.allowed = append(d.allowed, parsed)
	}
}

func (l *loader) timeDimension(v *view, written viewEntry) {
	name, at := written.Time.Value, written.Time.Position
	names := tree.Map(written.Dimensions.Value, func(d yamlfile.Entry[dimensionEntry]) string { return d.Name })
	if written.Time.IsSet() && !slices.Contains(names, name) {
		l.report(at, choose(name, names), "view %q has no dimension %q", v.name, name)
	}
	for _, d := range v.dimensions {
		switch {
		case d.name != name:
		case !d.column.T.Kind.IsTime():
			l.report(at, "name a dimension that is a date or a timestamp", "the time dimension %q is a %s", name, d.column.T)
		case d.allowed != nil:
			l.report(at, "remove its allowed_values", "the time dimension %q takes any condition, so its allowed values would have no effect", name)
		default:
			d.open, v.time = true, d
		}
	}
}
