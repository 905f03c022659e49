package dbt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/sqlexpr"
)

// builder turns a project's metrics into a catalog's.
type builder struct {
	*project
	facts       map[factKey]*fact
	roles       map[route]*site
	nodes       map[string]*node // by the metric's name and its setting
	building    map[name]bool
	modelNames  namespace
	metricNames namespace
}

func newBuilder(p *project) *builder {
	b := &builder{
		project: p, facts: map[factKey]*fact{}, roles: map[route]*site{}, nodes: map[string]*node{},
		building: map[name]bool{}, modelNames: namespace{}, metricNames: namespace{},
	}
	for _, m := range p.metrics {
		b.metricNames[string(m.Name)] = true
	}
	return b
}

// node is a metric of the catalog, and those that it is built on.
type node struct {
	importer.Metric
	inputs   []*node
	fact     *fact // set if it aggregates rows itself
	fraction bool  // it is certainly not an integer
	spine    bool  // MetricFlow gives it a row for every period
}

// all lists the node and everything below it, each once and after its inputs.
func (n *node) all(found []*node) []*node {
	if slices.Contains(found, n) {
		return found
	}
	for _, in := range n.inputs {
		found = in.all(found)
	}
	return append(found, n)
}

func (n *node) has(test func(*node) bool) bool { return slices.ContainsFunc(n.all(nil), test) }

func (n *node) reference() sqlexpr.Expr {
	return sqlexpr.Expr{SQL: importer.Identifier(n.Name), Fraction: n.fraction, Atom: true}
}

// hidden names a node as a building block.
func (b *builder) hidden(n *node, called string) *node {
	n.Name, n.Hidden = b.metricNames.claim(called), true
	return n
}

// setting is what the metrics above a metric ask of it.
type setting struct {
	filters    []string
	overTime   bool
	firstDayOf grain // set under an offset_to_grain
}

func (s setting) with(f filter) setting {
	s.filters = slices.Concat(s.filters, conditionsOf(f))
	return s
}

// node returns the metric itself in the empty setting, and a hidden copy of it in any other.
func (b *builder) node(wanted name, s setting) (*node, error) {
	key := fmt.Sprintf("%q %q %t %q", wanted, s.filters, s.overTime, s.firstDayOf)
	if b.nodes[key] != nil {
		return b.nodes[key], nil
	}
	m, err := b.metric(wanted)
	if err != nil {
		return nil, err
	}
	if b.building[wanted] {
		return nil, importer.Unfitf("it builds on itself")
	}
	b.building[wanted] = true
	defer delete(b.building, wanted)
	n, err := b.build(m, s.with(m.Filter))
	switch {
	case err != nil:
		return nil, err
	case s.firstDayOf != "":
		b.hidden(n, fmt.Sprintf("%s_at_start_of_%s", wanted, s.firstDayOf))
	case len(s.filters) > 0:
		b.hidden(n, string(wanted)+"_filtered")
	case s.overTime:
		b.hidden(n, string(wanted)+"_over_time")
	default:
		n.Name, n.Description, n.Labels, n.Hidden = string(wanted), m.Description, slices.Concat(m.Tags, m.Config.Tags), m.TypeParams.IsPrivate
	}
	b.nodes[key] = n
	return n, nil
}

func (b *builder) build(m *metric, s setting) (*node, error) {
	if m.Type == "conversion" {
		return nil, importer.Unfitf("a conversion metric matches events with each other, and a catalog's metric aggregates rows")
	}
	if err := m.understood(); err != nil {
		return nil, err
	}
	switch m.Type {
	case "simple":
		simple, err := b.simple(m, s)
		if err != nil {
			return nil, err
		}
		return simple.node(), nil
	case "cumulative":
		return b.cumulative(m, s)
	case "ratio":
		return b.ratio(m, s)
	case "derived":
		return b.derived(m, s)
	}
	return nil, importer.Unfitf("its type %q is not known", m.Type)
}

func (b *builder) ratio(m *metric, s setting) (*node, error) {
	inputs, err := b.inputs(s, m.TypeParams.Numerator, m.TypeParams.Denominator)
	if err != nil {
		return nil, err
	}
	expr := inputs[0].reference().SQL + " / " + inputs[1].reference().SQL
	return &node{Metric: importer.Metric{Expr: expr, ZeroDenominator: importer.YieldsNull}, inputs: inputs, fraction: true}, nil
}

func (b *builder) derived(m *metric, s setting) (*node, error) {
	references := m.TypeParams.Metrics
	inputs, err := b.inputs(s, references...)
	if err != nil {
		return nil, err
	}
	e, err := language.Translate(m.TypeParams.Expr, func(names []string) (sqlexpr.Expr, error) {
		wanted := name(strings.ToLower(strings.Join(names, ".")))
		i := slices.IndexFunc(references, func(r reference) bool { return cmp.Or(inputOf(r).Alias, inputOf(r).Name) == wanted })
		if i < 0 {
			return sqlexpr.Expr{}, importer.Unfitf("%s is not one of its input metrics", wanted)
		}
		return inputs[i].reference(), nil
	})
	return &node{Metric: importer.Metric{Expr: e.SQL, ZeroDenominator: e.Policy()}, inputs: inputs, fraction: e.Fraction}, err
}

func (b *builder) inputs(s setting, references ...reference) ([]*node, error) {
	nodes := make([]*node, len(references))
	for i, r := range references {
		in := inputOf(r)
		if in == nil {
			return nil, importer.Unfitf("one of its inputs is missing")
		}
		var err error
		if nodes[i], err = b.input(in, s.with(in.Filter)); err != nil {
			return nil, importer.Unfitf("its input %s: %s", in.Name, err)
		}
	}
	return nodes, nil
}

func (b *builder) input(in *input, s setting) (*node, error) {
	switch window := textOf(in.OffsetWindow); {
	case !in.isOffset():
	case s.firstDayOf != "" || window != "" && in.OffsetToGrain != "":
		return nil, importer.Unfitf("it has another offset under an offset_to_grain")
	case window != "":
		return b.offset(in.Name, window, s)
	default:
		s.overTime, s.firstDayOf = true, in.OffsetToGrain
	}
	return b.node(in.Name, s)
}
