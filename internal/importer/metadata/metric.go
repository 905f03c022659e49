package metadata

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/sqlexpr"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/tables"
)

// Metric is a service's record of a metric.
type Metric struct {
	Name  string
	Notes tables.Notes
	SQL   string   // an expression, or a SELECT of one
	Reads []string // the IDs of the tables that it is said to read; may be empty
}

// carry gives the metric to the one table that it reads. Where that takes a guess, it fails.
func (m Metric) carry(entries []*Entry) error {
	if len(m.Reads) > 1 {
		return errors.New("it reads several tables, and does not say how they are joined")
	}
	query, err := sqlexpr.ReadAggregation(m.SQL)
	if err != nil {
		return err
	}
	e, err := m.tableNamed(query.Table, entries)
	if err != nil {
		return err
	}
	translate := func(model string) (sqlexpr.Expr, error) {
		return sqlexpr.Language{}.Translate(query.Expr, func(names []string) (sqlexpr.Expr, error) {
			last := len(names) - 1
			if last > 0 && !e.isCalled(names[:last]) && !slices.Equal(names[:last], []string{query.Alias}) {
				return sqlexpr.Expr{}, fmt.Errorf("it reads %s as well as %s", strings.Join(names[:last], "."), e.table)
			}
			return sqlexpr.Column(&importer.Model{Name: model}, e.table.Table, names[last])
		})
	}
	trial, err := translate("model")
	if err != nil {
		return err
	}
	e.table.Metrics = append(e.table.Metrics, tables.Metric{Name: m.Name, Notes: m.Notes, ZeroDenominator: trial.Policy(), Expr: func(model string) string {
		expr, _ := translate(model) // only the model's name differs from the trial
		return expr.SQL
	}})
	return nil
}

func (m Metric) tableNamed(name []string, entries []*Entry) (*Entry, error) {
	if len(name) == 0 && len(m.Reads) == 0 {
		return nil, errors.New("it names no table; write it as SELECT … FROM TABLE, or qualify its columns")
	}
	matches := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return !e.isCalled(name) || len(m.Reads) > 0 && m.Reads[0] != e.ID })
	switch {
	case len(matches) > 1:
		return nil, fmt.Errorf("%d tables are called %s", len(matches), strings.Join(name, "."))
	case len(matches) == 0 || matches[0].table == nil:
		return nil, fmt.Errorf("table %s is not carried", strings.TrimSpace(strings.Join(name, ".")+" "+strings.Join(m.Reads, "")))
	}
	return matches[0], nil
}

// isCalled reports whether the entry's name ends in these parts, in any letter case.
func (e *Entry) isCalled(name []string) bool {
	return len(name) <= len(e.Name) && slices.EqualFunc(e.Name[len(e.Name)-len(name):], name, strings.EqualFold)
}
