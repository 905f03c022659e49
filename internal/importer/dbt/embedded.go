package dbt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

// From dbt 1.12 a model's own entry may hold its semantics. This file restates that spec in the classic one.

type dbtModel struct {
	Name             string                    `yaml:"name"`
	Description      string                    `yaml:"description"`
	Config           config                    `yaml:"config"`
	SemanticModel    yamlfile.Either[settings] `yaml:"semantic_model"`
	AggTimeDimension name                      `yaml:"agg_time_dimension"`
	PrimaryEntity    name                      `yaml:"primary_entity"`
	Columns          []column                  `yaml:"columns"`
	Metrics          []*metric                 `yaml:"metrics"`
	Versions         []anything                `yaml:"versions"`
	Derived          struct {
		Entities   []*element `yaml:"entities"`
		Dimensions []*element `yaml:"dimensions"`
	} `yaml:"derived_semantics"`
	Rest yamlfile.Rest
}

type settings struct {
	Name name `yaml:"name"`
	config
}

type column struct {
	Name        string                     `yaml:"name"`
	Description string                     `yaml:"description"`
	Granularity grain                      `yaml:"granularity"`
	Entity      yamlfile.Either[element]   `yaml:"entity"`
	Dimension   yamlfile.Either[element]   `yaml:"dimension"`
	Tags        yamlfile.OneOrMore[string] `yaml:"tags"`
	Config      config                     `yaml:"config"`
	Rest        yamlfile.Rest
}

// flatParams are the keys that a metric has in place of type_params.
type flatParams struct {
	Hidden         bool        `yaml:"hidden"`
	Percentile     string      `yaml:"percentile"`
	PercentileType name        `yaml:"percentile_type"`
	Numerator      reference   `yaml:"numerator"`
	Denominator    reference   `yaml:"denominator"`
	InputMetric    reference   `yaml:"input_metric"`
	InputMetrics   []reference `yaml:"input_metrics"`
	aggregation
	accumulation
	filling
}

// semantics is nil for a model that has none.
func (m dbtModel) semantics() *semanticModel {
	enabled := m.SemanticModel.Or(func(text string) settings {
		return settings{config: config{Enabled: new(strings.EqualFold(text, "true"))}}
	})
	if enabled == nil || enabled.disabled() {
		return nil
	}
	s := &semanticModel{
		Name: cmp.Or(enabled.Name, name(strings.ToLower(m.Name))), Description: m.Description, Model: "ref('" + m.Name + "')",
		PrimaryEntity: m.PrimaryEntity, Config: m.Config,
	}
	s.Defaults.AggTimeDimension = m.AggTimeDimension
	for _, c := range m.Columns {
		s.Entities, s.Dimensions = c.appendAs(s.Entities, c.Entity), c.appendAs(s.Dimensions, c.Dimension)
	}
	s.Entities, s.Dimensions = append(s.Entities, m.Derived.Entities...), append(s.Dimensions, m.Derived.Dimensions...)
	return s
}

func (c column) appendAs(elements []*element, role yamlfile.Either[element]) []*element {
	e := role.Or(func(text string) element { return element{Type: name(strings.ToLower(text))} })
	if e == nil {
		return elements
	}
	e.Name, e.Description = cmp.Or(e.Name, name(strings.ToLower(c.Name))), cmp.Or(e.Description, c.Description)
	e.Expr, e.Granularity, e.labels = importer.Identifier(c.Name), cmp.Or(e.Granularity, c.Granularity), slices.Concat(c.Tags, c.Config.Tags)
	return append(elements, e)
}

// nest moves a metric's flat keys into its type_params. Owner is the semantic model that it is written in, if any.
func (m *metric) nest(owner name) {
	m.Type = cmp.Or(m.Type, "simple")
	if p := m.TypeParams; p.Aggregation != nil || p.Expr != "" || slices.ContainsFunc(
		[]reference{p.Measure, p.Numerator, p.Cumulative.Metric}, func(r reference) bool { return inputOf(r) != nil }) {
		return
	}
	p := &m.TypeParams
	p.Expr, p.Numerator, p.Denominator, p.Metrics = m.Expr, m.Numerator, m.Denominator, m.InputMetrics
	p.Cumulative.Metric, p.Cumulative.accumulation, p.filling, p.IsPrivate = m.InputMetric, m.accumulation, m.filling, m.Hidden
	if m.Agg != "" {
		p.Aggregation = &ownAggregate{owner, m.aggregation}
		p.Aggregation.AggParams.Percentile, p.Aggregation.AggParams.Discrete = m.Percentile, m.PercentileType == "discrete"
	}
}
