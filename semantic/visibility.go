package semantic

import (
	"maps"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// audience holds lists of groups. A caller must be in one group of each.
type audience [][]string

func (a audience) admits(caller identity.Caller) bool {
	for _, groups := range a {
		if !slices.ContainsFunc(groups, func(group string) bool { return slices.Contains(caller.Groups, group) }) {
			return false
		}
	}
	return true
}

// shownTo and showsMetric decide all that a caller can name, list or be hinted at.
func (v *view) shownTo(caller identity.Caller) bool {
	return v.audience.admits(caller) && caller.Scope.AllowsView(v.name)
}

func (v *view) showsMetric(m *metric, caller identity.Caller) bool {
	return !m.hidden && m.audience.admits(caller) && caller.Scope.AllowsMetric(v.name, m.name)
}

// View is a view as one caller sees it.
type View struct {
	Name        string
	Description string
	Columns     []ViewColumn // in the order of SELECT *
	Notes
}

// ViewColumn is a dimension or a metric.
type ViewColumn struct {
	Name        string
	Description string
	Type        sqltype.Type
	Metric      bool
	Additive    bool   // a metric whose values add up
	Aggregate   string // besides MEASURE and SUM, the one that means the metric, such as AVG; may be empty
	Notes
}

// Views lists, by name, the views that a caller may see.
func (b *Bundle) Views(caller identity.Caller) []View {
	var views []View
	for _, name := range slices.Sorted(maps.Keys(b.views)) {
		if v := b.views[name]; v.shownTo(caller) {
			views = append(views, b.annotated(View{Name: name, Description: v.description, Columns: v.columns(caller)}, caller))
		}
	}
	return views
}

func (v *view) columns(caller identity.Caller) []ViewColumn {
	var dimensions, metrics []ViewColumn
	for _, d := range v.dimensions {
		dimensions = append(dimensions, ViewColumn{Name: d.name, Description: d.description, Type: d.column.T})
	}
	for _, m := range v.metrics {
		if v.showsMetric(m, caller) {
			own := strings.ToUpper(m.own.name)
			if m.own.distinct {
				own += "(DISTINCT)"
			}
			metrics = append(metrics, ViewColumn{m.name, m.description, m.expr.Type(), true, m.additive, own, Notes{}})
		}
	}
	return inWrittenOrder(v, dimensions, metrics)
}

func inWrittenOrder[T any](v *view, dimensions, metrics []T) []T {
	if v.metricsFirst {
		return append(metrics, dimensions...)
	}
	return append(dimensions, metrics...)
}
