package cube

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/sqlexpr"
)

var aggregates = map[string]string{
	"count": "count(%s)", "count_distinct": "count(distinct %s)", "countDistinct": "count(distinct %s)",
	"sum": "sum(%s)", "avg": "avg(%s)", "min": "min(%s)", "max": "max(%s)",
}

// measure reads only its own cube's rows, though its filters may read the cubes that those join to.
func (s scope) measure(m measure) (sqlexpr.Expr, error) {
	s, err := s.enter(s.cube, m.header)
	if err != nil {
		return sqlexpr.Expr{}, err
	}
	if m.Type == "number" && m.Filters == nil {
		return language.Translate(m.SQL, s.calculated)
	}
	if aggregates[m.Type] == "" {
		return sqlexpr.Expr{}, importer.Unfitf("a catalog has no exact equivalent of type %s, or of its filters", m.Type)
	}
	arg, err := s.argument(m)
	if err != nil {
		return arg, err
	}
	filters := make([]sqlexpr.Expr, len(m.Filters))
	for i, filter := range m.Filters {
		if filters[i], err = language.Translate(filter.SQL, s.row); err != nil {
			return arg, err
		}
	}
	arg.Fraction = m.Type == "avg" || arg.Fraction && !strings.HasPrefix(m.Type, "count")
	return sqlexpr.Aggregate(fmt.Sprintf(aggregates[m.Type], arg.SQL), arg, filters), nil
}

func (s scope) ownRows() scope {
	s.reached = []string{s.cube.Name}
	return s
}

func (s scope) argument(m measure) (sqlexpr.Expr, error) {
	if m.Type == "count" && cmp.Or(m.SQL, "*") == "*" {
		return sqlexpr.Expr{SQL: "*"}, nil
	}
	return language.Translate(m.SQL, s.ownRows().row)
}

// calculated resolves another measure of the cube, or else what an aggregate that is written out reads.
func (s scope) calculated(names []string) (sqlexpr.Expr, error) {
	_, name, isMember, err := s.ownRows().target(names)
	other := find(s.cube.Measures, name)
	if err != nil || !isMember || other == nil {
		return s.ownRows().row(names)
	}
	if _, known := s.cube.inputs[name]; !known {
		e, err := s.measure(*other)
		if err != nil {
			return e, importer.Unfitf("its input %s: %s", name, err)
		}
		s.cube.inputs[name] = sqlexpr.Expr{SQL: importer.Identifier(name), Fraction: e.Fraction, Atom: true}
	}
	return s.cube.inputs[name], nil
}

var trailingDays = regexp.MustCompile(`^\d+ (day|week)s?$`)

// cumulative is empty without a window.
func (w *rollingWindow) cumulative(timeDimensions int) (string, error) {
	if w == nil {
		return "", nil
	}
	switch err := importer.Understood(w.Rest); {
	case err != nil:
		return "", err
	case timeDimensions != 1:
		return "", importer.Unfitf("its window follows whichever time dimension is asked for, and its view has %d, not one", timeDimensions)
	case cmp.Or(w.Offset, "end") != "end":
	case w.Type == "to_date":
		return w.Granularity + " to date", nil
	case w.Type == "" && w.Trailing == "unbounded":
		return "all", nil
	case w.Type == "" && trailingDays.MatchString(w.Trailing):
		return w.Trailing, nil
	}
	return "", importer.Unfitf("only a window that ends with the period is carried: unbounded, of days or weeks, or to_date")
}
