package dbt

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/sqlexpr"
)

// The parts of {{ TimeDimension('ds', 'month', entity_path=['user']).grain('month') }}.
var (
	callPattern = regexp.MustCompile(`(?s)^\{\{-?\s*(Dimension|TimeDimension|Entity)\(\s*(?:\w+\s*=\s*)?['"](\w+)['"]` +
		`(?:\s*,\s*(?:time_granularity_name\s*=\s*)?['"](\w+)['"])?` +
		`(?:\s*,\s*(?:entity_path\s*=\s*)?\[([\w\s,'"]*)\])?\s*,?\s*\)` +
		`(?:\.grain\(\s*['"](\w+)['"]\s*\))?\s*-?\}\}$`)
	metricCall  = regexp.MustCompile(`^\{\{-?\s*Metric\(`)
	wordPattern = regexp.MustCompile(`\w+`)
)

// conditions restates filters over the fact's items.
func (f *fact) conditions(filters []string) ([]sqlexpr.Expr, error) {
	conditions := make([]sqlexpr.Expr, len(filters))
	for i, filter := range filters {
		var err error
		if conditions[i], err = language.Translate(filter, f.filterItem); err != nil {
			return nil, importer.Unfitf("its filter: %s", err)
		}
	}
	return conditions, nil
}

func (f *fact) filterItem(names []string) (sqlexpr.Expr, error) {
	name, at, err := parseCall(strings.Join(names, "."))
	if err != nil {
		return sqlexpr.Expr{}, err
	}
	i, err := f.item(name)
	if err != nil {
		return sqlexpr.Expr{}, err
	}
	if f.overTime && f.isTime(i) {
		return sqlexpr.Expr{}, importer.Unfitf("MetricFlow applies a condition on %s to the periods of a metric over time, and a catalog to its rows", name)
	}
	e, err := i.at.read(i.Expr, i.Name)
	if g := cmp.Or(at, i.grain()); err == nil && g != "" {
		return truncated(e, g)
	}
	return e, err
}

// parseCall returns the item that a filter names, and the grain if it asks for one.
func parseCall(call string) (string, grain, error) {
	match := callPattern.FindStringSubmatch(call)
	switch {
	case metricCall.MatchString(call):
		return "", "", importer.Unfitf("it tests another metric, and a catalog's filter tests rows")
	case match == nil:
		return "", "", importer.Unfitf("%s is not a plain Dimension, TimeDimension or Entity", call)
	}
	parts := append(wordPattern.FindAllString(strings.ToLower(match[4]), -1), strings.Split(strings.ToLower(match[2]), "__")...)
	at := grain(strings.ToLower(cmp.Or(match[5], match[3])))
	if last := grain(parts[len(parts)-1]); len(parts) > 1 && (rank(last) >= 0 || slices.Contains(clockGrains, last)) {
		parts, at = parts[:len(parts)-1], cmp.Or(at, last)
	}
	return strings.Join(parts, "__"), at, nil
}
