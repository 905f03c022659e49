package semantic

import (
	"fmt"
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

// metricLoader loads one metric. One that another builds on is loaded when that one first needs it.
type metricLoader struct {
	*loader
	view     *view
	entry    yamlfile.Entry[metricEntry]
	siblings []*metricLoader
	metric   *metric
	started  bool
	finished bool
	divides  bool
}

func (l *loader) metrics(v *view, entries yamlfile.Map[metricEntry]) {
	loaders := make([]*metricLoader, len(entries))
	for i, entry := range entries {
		loaders[i] = &metricLoader{loader: l, view: v, entry: entry, siblings: loaders}
	}
	for i, m := range loaders {
		if m.load(); m.metric.expr != nil {
			v.metrics = append(v.metrics, m.metric)
			written := m.entry.Value
			facts := tree.Map(m.metric.parts, func(p *part) string { return p.fact.model.Name })
			l.certify("metric", v.name, m.entry.Name, strconv.Itoa(i), written.ZeroDenominator.Value,
				fmt.Sprintf("%t %q %q", written.Hidden, m.metric.audience, facts), written.Description)
		}
	}
}

func (m *metricLoader) load() {
	if m.started {
		return
	}
	written := m.entry.Value
	m.started, m.metric = true, &metric{name: m.entry.Name, description: written.Description, hidden: written.Hidden, audience: m.audience(written.Audience)}
	if m.required(written.Expr, "expr", fmt.Sprintf("metric %q", m.entry.Name), "sum(MODEL.COLUMN)") {
		path := []string{"metric", m.view.name + "." + m.entry.Name}
		m.metric.expr = m.define(written.Expr.Value, definition{at: written.Expr.Position, metric: m}, path, m.bind)
	}
	m.finished = true
	if m.metric.expr == nil {
		return
	}
	m.overTime()
	m.metric.additive, m.metric.own = m.metric.addsUp(m.metric.expr), m.metric.ownAggregate()
	switch policy := written.ZeroDenominator; {
	case !policy.IsSet():
	case policy.Value != "yields_null" && policy.Value != "fails":
		m.report(policy.Position, "write yields_null or fails", "zero_denominator cannot be %q", policy.Value)
	case !m.divides:
		m.report(policy.Position, "remove it", "metric %q does not divide, so its zero_denominator would have no effect", m.entry.Name)
	}
	if model := written.Model; model.IsSet() && !slices.ContainsFunc(m.metric.parts, func(p *part) bool { return p.fact.model.Name == model.Value }) {
		m.report(model.Position, "remove it; an aggregate's argument sets its model", "metric %q reads no rows of model %q", m.entry.Name, model.Value)
	}
}

const useAnAggregate = "use sum, count, min, max, avg, percentile_cont or percentile_disc"

func (m *metricLoader) bind(b *binder, node *pg.Node) tree.Expr {
	sel := &selection{}
	e := b.clause(node, place{scope: &scope{}, selection: sel, clause: "a metric"})
	for _, agg := range sel.aggs {
		if agg.Func == tree.List || agg.Func == tree.Variance {
			b.fail(nowhere, refusal.Mistake(refusal.GroupingError, "a metric cannot use this aggregate").WithHint(useAnAggregate))
		}
		m.metric.parts = append(m.metric.parts, &part{AggDef: agg, fact: rowSet{reach: m.factOf(b, agg.Agg)}})
	}
	if len(m.metric.parts) == 0 || tree.Has(e, func(e tree.Expr) bool { _, ok := tree.As(e, groupingOp); return ok }) {
		b.fail(nowhere, refusal.Mistake(refusal.GroupingError, "it aggregates nothing").WithHint(useAnAggregate))
	}
	return e
}

// factOf finds the one model whose rows an aggregate reads.
func (m *metricLoader) factOf(b *binder, agg tree.Agg) *reach {
	var model *Model
	for _, column := range tree.Reads(agg.Arg) {
		owner := m.owners[column.ID]
		if owner != nil && model != nil && owner != model {
			b.fail(nowhere, refusal.Mistake(refusal.GroupingError, "an aggregate's argument reads both model %q and model %q", model.Name, owner.Name).
				WithHint("read one model in the argument; a FILTER (WHERE …) may read others"))
		} else if owner != nil {
			model = owner
		}
	}
	if written := m.entry.Value.Model; model == nil && written.IsSet() {
		if model = m.modelNamed(written.Value, written.Position); model == nil {
			b.fail(nowhere, errReported)
		}
	}
	if model == nil {
		model = m.view.facts[0].model
	}
	fact := m.reach(model)
	if !slices.Contains(m.view.facts, fact) {
		m.view.facts = append(m.view.facts, fact)
	}
	m.reachable(fact, agg.Filter, m.entry.Value.Expr.Position)
	return fact
}

// builtOn returns another metric of the view, whose parts and audience become this one's too.
func (m *metricLoader) builtOn(b *binder, name string) tree.Expr {
	i := slices.IndexFunc(m.siblings, func(s *metricLoader) bool { return s.entry.Name == name })
	if i < 0 {
		names := tree.Map(m.siblings, func(s *metricLoader) string { return s.entry.Name })
		return b.fail(nowhere, refusal.Mistake(refusal.UndefinedColumn, "the view has no metric %q", name).WithHint("%s", choose(name, names)))
	}
	other := m.siblings[i]
	// Both binders draw their column IDs from the catalog's.
	m.bundle.ids.Last = max(m.bundle.ids.Last, b.ids.Last)
	other.load()
	b.ids = m.bundle.ids
	switch {
	case !other.finished:
		return b.fail(nowhere, refusal.Mistake(refusal.GroupingError, "it builds on itself, through %q", name).WithHint("break the cycle"))
	case other.metric.expr == nil:
		return b.fail(nowhere, errReported)
	}
	for _, p := range other.metric.parts {
		if !slices.Contains(m.metric.parts, p) {
			m.metric.parts = append(m.metric.parts, p)
		}
	}
	m.metric.audience = append(m.metric.audience, other.metric.audience...)
	return other.metric.expr
}

// denominator applies the metric's zero_denominator.
func (m *metricLoader) denominator(b *binder, bottom tree.Expr) tree.Expr {
	m.divides = true
	policy := m.entry.Value.ZeroDenominator
	if policy.IsMissing() {
		return b.fail(nowhere, refusal.Mistake(refusal.DivisionByZero, "it divides, but does not say what a zero denominator gives").
			WithHint("add `zero_denominator: yields_null`, or `fails`"))
	}
	zero := tree.Int(sqltype.Int4, 0)
	if policy.Value == "fails" {
		fails := refusal.New(refusal.ZeroDenominator, "the denominator of metric %q is zero", m.entry.Name)
		if m.metric.hidden {
			fails = refusal.New(refusal.ZeroDenominator, "the denominator of a metric is zero")
		}
		return tree.When(tree.Unless(b.compare(tree.Eq, bottom, zero, nowhere), fails), bottom)
	}
	return tree.When(b.compare(tree.Ne, bottom, zero, nowhere), bottom)
}

func (m *metric) partOf(e tree.Expr) *part {
	for _, p := range m.parts {
		if tree.Equal(p.Column, e) {
			return p
		}
	}
	return nil
}

// addsUp reports whether e is made of sums and counts, by adding them and scaling them.
func (m *metric) addsUp(e tree.Expr) bool {
	if p := m.partOf(e); p != nil {
		return !p.Distinct && p.fact.addsUp() && (p.Func == tree.Sum || p.Func == tree.Count)
	}
	if constant, ok := e.(*tree.Const); ok {
		return isZero(constant.Value)
	}
	call, ok := e.(*tree.Call)
	if !ok {
		return false
	}
	switch args := call.Args; call.Op {
	case tree.Add, tree.Sub, tree.Neg, tree.Cast:
		return !slices.ContainsFunc(args, func(arg tree.Expr) bool { return !m.addsUp(arg) })
	case tree.Coalesce:
		return len(args) == 2 && m.addsUp(args[0]) && tree.IsConstant(args[1]) && m.addsUp(args[1])
	case tree.Mul:
		return tree.IsConstant(args[0]) && m.addsUp(args[1]) || tree.IsConstant(args[1]) && m.addsUp(args[0])
	case tree.Div:
		return tree.IsConstant(args[1]) && m.addsUp(args[0])
	}
	return false
}

func (m *metric) ownAggregate() spelling {
	if p := m.partOf(uncastText(m.expr)); p != nil {
		switch p.Func {
		case tree.Count:
			return spelling{"count", p.Distinct}
		case tree.Min:
			return spelling{name: "min"}
		case tree.Max:
			return spelling{name: "max"}
		case tree.Sum, tree.List, tree.Variance, tree.Percentile, tree.Quantile:
		}
	}
	if tree.Has(m.expr, func(e tree.Expr) bool { div, ok := tree.As(e, tree.Div); return ok && !tree.IsConstant(div.Args[1]) }) {
		return spelledAvg
	}
	return spelling{}
}
