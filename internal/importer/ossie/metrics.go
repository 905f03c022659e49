package ossie

import (
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/sqlexpr"
)

// addMetric takes a metric of the dataset that it is written in, or else of the semantic model.
func (s *schema) addMetric(m definition, in *located) {
	r := &reading{schema: s, rows: in, scoped: in != nil}
	e, err := r.translate(m)
	if err != nil {
		s.draft.Omit("metric "+m.Name, "%s", err)
		return
	}
	r.rows.view.Metrics = append(r.rows.view.Metrics, &importer.Metric{
		Name: strings.ToLower(m.Name), Description: m.Description, Labels: m.labels(), Expr: e.SQL, ZeroDenominator: e.Policy(),
	})
}

// reading finds the one dataset whose rows a metric aggregates.
type reading struct {
	*schema
	rows   *located
	scoped bool
}

func (r *reading) translate(m definition) (sqlexpr.Expr, error) {
	sql, err := m.sql()
	if err != nil {
		return sqlexpr.Expr{}, err
	}
	if len(r.written.Datasets) == 1 && len(r.datasets) == 1 {
		r.rows = r.datasets[0]
	}
	known := r.rows != nil
	e, err := language.Translate(sql, r.resolve)
	if err == nil && !known && (r.rows == nil || e.CountsRows) {
		return e, importer.Unfitf("it does not say which dataset's rows it counts")
	}
	return e, err
}

func (r *reading) resolve(names []string) (sqlexpr.Expr, error) {
	if r.scoped && len(names) == 2 && names[0] == "source" {
		return sqlexpr.Column(r.rows.model, r.rows.table, names[1])
	}
	d, err := r.owner(names)
	if err != nil {
		return sqlexpr.Expr{}, err
	}
	if r.rows != nil && r.rows != d {
		return sqlexpr.Expr{}, importer.Unfitf("it reads both %s and %s, and the specification leaves open whether they are joined first", r.rows.Name, d.Name)
	}
	r.rows = d
	return d.fieldOrColumn(names[len(names)-1])
}

// owner is the dataset that is named, or the only one that the name can be in.
func (r *reading) owner(names []string) (*located, error) {
	having := slices.DeleteFunc(slices.Clone(r.written.Datasets), func(d dataset) bool { return d.field(names[0]) < 0 })
	switch {
	case len(names) == 2:
		return r.dataset(names[0])
	case len(names) > 2:
	case r.scoped || len(r.written.Datasets) == 1 && r.rows != nil:
		return r.rows, nil
	case len(having) == 1:
		return r.dataset(having[0].Name)
	}
	return nil, importer.Unfitf("%s is not a field of exactly one dataset", strings.Join(names, "."))
}
