package dbt

import (
	"cmp"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

// document is a manifest, a dbt properties file, or one of MetricFlow's own files, which hold one
// definition a document.
type document struct {
	SemanticModels []*semanticModel `yaml:"semantic_models"`
	SemanticModel  *semanticModel   `yaml:"semantic_model"`
	Metrics        []*metric        `yaml:"metrics"`
	Metric         *metric          `yaml:"metric"`
	Models         []dbtModel       `yaml:"models"`
	Rest           yamlfile.Rest
}

// name is MetricFlow's: the same in any letter case.
type name string

func (n *name) UnmarshalText(text []byte) error {
	*n = name(strings.ToLower(string(text)))
	return nil
}

type config struct {
	Enabled *bool                      `yaml:"enabled"`
	Alias   string                     `yaml:"alias"`
	Tags    yamlfile.OneOrMore[string] `yaml:"tags"`
	Rest    yamlfile.Rest
}

func (c config) disabled() bool { return c.Enabled != nil && !*c.Enabled }

type semanticModel struct {
	Name         name   `yaml:"name"`
	Description  string `yaml:"description"`
	Model        string `yaml:"model"`
	NodeRelation struct {
		Alias  string `yaml:"alias"`
		Schema string `yaml:"schema_name"`
		Rest   yamlfile.Rest
	} `yaml:"node_relation"`
	Defaults struct {
		AggTimeDimension name `yaml:"agg_time_dimension"`
		Rest             yamlfile.Rest
	} `yaml:"defaults"`
	PrimaryEntity name       `yaml:"primary_entity"`
	Entities      []*element `yaml:"entities"`
	Dimensions    []*element `yaml:"dimensions"`
	Measures      []*measure `yaml:"measures"`
	Config        config     `yaml:"config"`
	Rest          yamlfile.Rest
}

// element is an entity or a dimension.
type element struct {
	Name        name       `yaml:"name"`
	Description string     `yaml:"description"`
	Type        name       `yaml:"type"`
	Expr        string     `yaml:"expr"`
	IsPartition bool       `yaml:"is_partition"`
	TypeParams  timeParams `yaml:"type_params"`
	Granularity grain      `yaml:"granularity"`     // in the spec inside models
	Validity    *anything  `yaml:"validity_params"` // likewise
	Rest        yamlfile.Rest
	labels      []string
}

type timeParams struct {
	Granularity grain     `yaml:"time_granularity"`
	Validity    *anything `yaml:"validity_params"`
	Rest        yamlfile.Rest
}

type anything struct{ Rest yamlfile.Rest }

type measure struct {
	Name         name   `yaml:"name"`
	Description  string `yaml:"description"`
	CreateMetric bool   `yaml:"create_metric"`
	aggregation
	Rest yamlfile.Rest
}

type aggregation struct {
	Agg       name   `yaml:"agg"`
	Expr      string `yaml:"expr"`
	AggParams struct {
		Percentile  string `yaml:"percentile"`
		Discrete    bool   `yaml:"use_discrete_percentile"`
		Approximate bool   `yaml:"use_approximate_percentile"`
	} `yaml:"agg_params"`
	AggTimeDimension name         `yaml:"agg_time_dimension"`
	NonAdditive      *nonAdditive `yaml:"non_additive_dimension"`
}

type nonAdditive struct {
	Name            name   `yaml:"name"`
	WindowChoice    name   `yaml:"window_choice"`
	WindowGroupings []name `yaml:"window_groupings"`
	WindowAgg       name   `yaml:"window_agg"` // in the spec inside models
	GroupBy         []name `yaml:"group_by"`   // likewise
}

type metric struct {
	Name        name                       `yaml:"name"`
	Description string                     `yaml:"description"`
	Type        name                       `yaml:"type"`
	Filter      filter                     `yaml:"filter"`
	TypeParams  typeParams                 `yaml:"type_params"`
	Tags        yamlfile.OneOrMore[string] `yaml:"tags"`
	Config      config                     `yaml:"config"`
	flatParams
	Rest yamlfile.Rest
}

func (m *metric) understood() error {
	return cmp.Or(
		importer.Understood(m.Rest, "label", "metadata", "meta", "group", "time_granularity", "default_granularity"),
		importer.Understood(m.TypeParams.Rest, "input_measures"),
	)
}

type typeParams struct {
	Measure     reference     `yaml:"measure"`
	Aggregation *ownAggregate `yaml:"metric_aggregation_params"`
	Expr        string        `yaml:"expr"`
	Numerator   reference     `yaml:"numerator"`
	Denominator reference     `yaml:"denominator"`
	Metrics     []reference   `yaml:"metrics"`
	Cumulative  struct {
		accumulation
		Metric reference `yaml:"metric"`
	} `yaml:"cumulative_type_params"`
	IsPrivate bool `yaml:"is_private"`
	accumulation
	filling
	Rest yamlfile.Rest
}

// ownAggregate is what a simple metric has where it has no measure.
type ownAggregate struct {
	SemanticModel name `yaml:"semantic_model"`
	aggregation
}

type accumulation struct {
	Window      window `yaml:"window"`
	GrainToDate grain  `yaml:"grain_to_date"`
	PeriodAgg   name   `yaml:"period_agg"`
}

type filling struct {
	JoinToTimespine bool `yaml:"join_to_timespine"`
	FillNullsWith   *int `yaml:"fill_nulls_with"`
}

// input is a measure or a metric, as another metric uses it.
type input struct {
	Name          name   `yaml:"name"`
	Alias         name   `yaml:"alias"`
	Filter        filter `yaml:"filter"`
	OffsetWindow  window `yaml:"offset_window"`
	OffsetToGrain grain  `yaml:"offset_to_grain"`
	filling
}

func (in input) isOffset() bool { return textOf(in.OffsetWindow) != "" || in.OffsetToGrain != "" }

type reference = yamlfile.Either[input]

// inputOf is nil for a reference that is left out.
func inputOf(r reference) *input {
	return r.Or(func(text string) input { return input{Name: name(strings.ToLower(text))} })
}

type filter = yamlfile.Either[struct {
	Filters []whereFilter `yaml:"where_filters"`
}]

type whereFilter struct {
	Template string `yaml:"where_sql_template"`
}

func conditionsOf(f filter) []string {
	if f.Full == nil {
		return f.Short
	}
	return tree.Map(f.Full.Filters, func(w whereFilter) string { return w.Template })
}

type window = yamlfile.Either[struct {
	Count       string `yaml:"count"`
	Granularity string `yaml:"granularity"`
}]

// textOf is empty for a window that is left out.
func textOf(w window) string {
	if w.Full == nil {
		return strings.Join(w.Short, ", ")
	}
	return w.Full.Count + " " + w.Full.Granularity
}
