package semantic

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// viewUse is one reference to a view. What it reads is known only once the whole statement is bound.
type viewUse struct {
	view       *view
	at         int32
	node       *tree.View    // stands in the tree, and gets its facts last
	dimensions []tree.Column // as view.dimensions
	measures   []measureUse
	facts      []*reach    // of the metrics named
	counted    tree.Column // where several facts take part: false on the rows that count(*) leaves out
}

type measureUse struct {
	part   *part
	column tree.Column
}

func (b *binder) viewNamed(ref *pg.RangeVar) relation {
	v := b.bundle.views[ref.Relname]
	if v != nil && v.shownTo(b.env.Caller) && (ref.Schemaname == "" || ref.Schemaname == schema) {
		return b.useView(v, ref.Location)
	}
	visible := tree.Map(b.bundle.Views(b.env.Caller), func(v View) string { return v.Name })
	name := ref.Relname
	if ref.Schemaname != "" {
		name = ref.Schemaname + "." + name
	}
	unknown := withNearest(refusal.New(refusal.ViewUnknown, "relation %q does not exist", name), "certified views", ref.Relname, visible)
	b.fail(ref.Location, b.explained(unknown, ref.Relname))
	return relation{rel: tree.OneRow()}
}

func (b *binder) useView(v *view, at int32) relation {
	use := &viewUse{view: v, at: at, node: &tree.View{Name: v.name}}
	b.uses = append(b.uses, use)
	var dimensions, metrics []column
	for _, d := range v.dimensions {
		own := b.ids.New(d.column.T)
		b.dimensions[own.ID], use.dimensions = d, append(use.dimensions, own)
		dimensions = append(dimensions, column{d.name, own})
	}
	for _, m := range v.metrics {
		if v.showsMetric(m, b.env.Caller) {
			standIn := b.ids.New(m.expr.Type())
			b.pending[standIn.ID] = metricUse{use, m}
			metrics = append(metrics, column{m.name, standIn})
		}
	}
	return relation{rel: use.node, columns: inWrittenOrder(v, dimensions, metrics), rows: use}
}

// measure returns the column of source rows that a part aggregates.
func (u *viewUse) measure(p *part, ids *tree.IDs) tree.Column {
	for _, known := range u.measures {
		if known.part.fact == p.fact && known.part.Equal(p.Agg) {
			return known.column
		}
	}
	t := tree.Boolean
	if p.Arg != nil {
		t = p.Arg.Type()
	}
	u.measures = append(u.measures, measureUse{p, ids.New(t)})
	u.addFact(p.fact)
	return u.measures[len(u.measures)-1].column
}

func (u *viewUse) addFact(fact *reach) {
	if !slices.Contains(u.facts, fact) {
		u.facts = append(u.facts, fact)
	}
}

// chooseFacts makes the aggregates that are not metrics count the view's own model, where the metrics
// name several facts.
func (u *viewUse) chooseFacts(aggs []tree.AggDef, ids *tree.IDs) {
	if len(u.facts) < 2 {
		return
	}
	u.counted = ids.New(tree.Boolean)
	for i, agg := range aggs {
		if !slices.ContainsFunc(u.measures, func(m measureUse) bool { return tree.Equal(m.column, agg.Arg) }) {
			u.addFact(u.view.facts[0])
			aggs[i].Filter = tree.All(agg.Filter, tree.Apply(tree.Coalesce, tree.Boolean, u.counted, tree.Bool(true)))
		}
	}
}

// resolve defines, for each fact that takes part, the columns that the statement reads.
func (b *binder) resolve(u *viewUse, read tree.ColumnSet) {
	reaches := func(fact *reach) bool { return u.unreached(fact, read) == nil }
	if len(u.facts) == 0 {
		u.facts = []*reach{u.view.facts[max(slices.IndexFunc(u.view.facts, reaches), 0)]}
	}
	var facts []tree.Fact
	for _, fact := range u.facts {
		if d := u.unreached(fact, read); d != nil {
			b.fail(u.at, refusal.New(refusal.DimensionNotReachable,
				"dimension %q has no single value for a row of %q", d.name, fact.model.Name))
			return
		}
		facts = append(facts, b.atNow().Fact(u.define(fact, read)))
	}
	u.node.Facts = facts
}

func (u *viewUse) unreached(fact *reach, read tree.ColumnSet) *dimension {
	for i, d := range u.view.dimensions {
		if read[u.dimensions[i].ID] && d.exprs[fact] == nil {
			return d
		}
	}
	return nil
}

func (u *viewUse) define(fact *reach, read tree.ColumnSet) tree.Fact {
	f := tree.Fact{Model: &fact.model.Model, Where: u.view.where}
	for i, d := range u.view.dimensions {
		if read[u.dimensions[i].ID] {
			f.Dimensions = append(f.Dimensions, tree.Def{Column: u.dimensions[i], Expr: d.exprs[fact]})
		}
	}
	if read[u.counted.ID] {
		f.Dimensions = append(f.Dimensions, tree.Def{Column: u.counted, Expr: tree.Bool(fact == u.view.facts[0])})
	}
	for _, m := range u.measures {
		if m.part.fact == fact && read[m.column.ID] {
			f.Measures = append(f.Measures, tree.Measure{Column: m.column, Agg: m.part.Agg})
		}
	}
	f.Lookups = fact.lookupsFor(tree.Reads(f.Exprs()...))
	return f
}

// atNow gives the catalog's now() this statement's time.
func (b *binder) atNow() tree.Mapper {
	return tree.Rewriter(func(e tree.Expr) tree.Expr {
		if e == tree.Expr(b.bundle.now) {
			return b.now(nowhere)
		}
		return nil
	})
}
