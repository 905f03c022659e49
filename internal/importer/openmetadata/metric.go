package openmetadata

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer/metadata"
)

type metric struct {
	described
	MetricExpression struct{ Language, Code string }
	Granularity      string
	unknown          []string // properties that a later release may have added, such as a filter
}

// known are the properties that are read, or that cannot change a number.
var known = strings.Fields(`name description tags metricExpression granularity
	id fullyQualifiedName displayName metricType unitOfMeasurement customUnitOfMeasurement relatedMetrics version updatedAt updatedBy
	impersonatedBy href owners reviewers followers changeDescription incrementalChangeDescription deleted domain domains dataProducts
	votes extension certification status entityStatus provider`)

func (m *metric) UnmarshalJSON(data []byte) error {
	type fields metric
	var all map[string]json.RawMessage
	err := errors.Join(json.Unmarshal(data, (*fields)(m)), json.Unmarshal(data, &all))
	m.unknown = slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(key string) bool {
		return slices.Contains(known, key) || slices.Contains([]string{"null", "[]", "{}", `""`}, string(all[key]))
	})
	return err
}

func (r reader) metrics(listed []metric) (all []metadata.Metric) {
	for _, m := range listed {
		switch what := "metric " + m.Name; {
		case m.MetricExpression.Language != "SQL":
			r.draft.Omit(what, "it has no expression in SQL")
		case len(m.unknown) > 0:
			r.draft.Omit(what, "it has %q, which may change its number", m.unknown)
		default:
			all = append(all, metadata.Metric{Name: m.Name, Notes: r.notes(m.described), SQL: m.MetricExpression.Code})
			if m.Granularity != "" {
				r.draft.Omit("the granularity of "+what, "it does not say which column is cut by %s; set the view's `time` and the metric's `grains`", m.Granularity)
			}
		}
	}
	return all
}
