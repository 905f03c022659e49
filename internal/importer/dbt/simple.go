package dbt

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/sqlexpr"
)

// simple is one aggregate of a fact's rows.
type simple struct {
	fact     *fact
	value    sqlexpr.Expr
	summed   *sqlexpr.Expr // what it adds up; nil if it is no sum
	filters  []sqlexpr.Expr
	snapshot string
	toDate   grain // set under an offset_to_grain
	filling
}

func (b *builder) simple(m *metric, s setting) (*simple, error) {
	model, measure, err := b.measureOf(m)
	if err != nil {
		return nil, err
	}
	if err := importer.Understood(measure.Rest, "label", "metadata", "config", "create_metric_display_name"); err != nil {
		return nil, err
	}
	result := &simple{filling: m.TypeParams.filling}
	if in := inputOf(m.TypeParams.Measure); in != nil {
		s = s.with(in.Filter)
		result.filling = filling{in.JoinToTimespine || result.JoinToTimespine, cmp.Or(in.FillNullsWith, result.FillNullsWith)}
	}
	if result.fact, err = b.factOf(model, measure, s.overTime || measure.NonAdditive != nil); err != nil {
		return nil, err
	}
	if result.snapshot, err = measure.NonAdditive.snapshot(result.fact, s); err != nil {
		return nil, err
	}
	if result.filters, err = result.fact.conditions(s.filters); err != nil {
		return nil, err
	}
	if err := result.keepFirstDay(s.firstDayOf); err != nil {
		return nil, err
	}
	arg, err := result.fact.read(measure.Expr, measure.Name)
	if err != nil {
		return nil, err
	}
	return result, result.aggregate(measure.aggregation, arg)
}

// aggregate follows MetricFlow, where a group without rows has no value, even for a count.
func (s *simple) aggregate(a aggregation, arg sqlexpr.Expr) error {
	switch a.Agg {
	case "sum":
		s.sum(arg)
	case "count":
		s.sum(oneWhen(arg.Operand()+" is not null", arg))
	case "sum_boolean":
		s.sum(oneWhen(arg.SQL, arg))
	case "min", "max":
		s.value = s.call(string(a.Agg)+"(%s)", arg)
	case "average":
		s.value = s.call("avg(%s)", arg)
		s.value.Fraction = true
	case "count_distinct":
		s.value = s.call("count(distinct %s)", arg)
		s.value.SQL, s.value.Fraction = fmt.Sprintf("case when %s > 0 then %s end", s.call("count(%s)", sqlexpr.Expr{SQL: "*"}).SQL, s.value.SQL), false
	case "median":
		a.AggParams.Percentile = "0.5"
		return s.percentile(a, arg)
	case "percentile":
		return s.percentile(a, arg)
	default:
		return importer.Unfitf("its aggregation %q is not known", a.Agg)
	}
	return nil
}

func oneWhen(condition string, over sqlexpr.Expr) sqlexpr.Expr {
	return sqlexpr.Expr{SQL: "case when " + condition + " then 1 else 0 end", Divides: over.Divides}
}

func (s *simple) call(format string, arg sqlexpr.Expr) sqlexpr.Expr {
	return sqlexpr.Aggregate(fmt.Sprintf(format, arg.SQL), arg, s.filters)
}

func (s *simple) sum(arg sqlexpr.Expr) { s.value, s.summed = s.call("sum(%s)", arg), &arg }

func (s *simple) percentile(a aggregation, arg sqlexpr.Expr) error {
	fraction, err := strconv.ParseFloat(a.AggParams.Percentile, 64)
	if err != nil {
		return importer.Unfitf("its percentile %q is not a number", a.AggParams.Percentile)
	}
	if a.AggParams.Approximate {
		return importer.Unfitf("an approximate percentile depends on the warehouse, and a catalog's is exact")
	}
	function := "percentile_disc"
	if !a.AggParams.Discrete {
		function, arg.Fraction = "percentile_cont", true
	}
	s.value = s.call(fmt.Sprintf("%s(%v) within group (order by %%s)", function, fraction), arg)
	return nil
}

func (s *simple) node() *node {
	n := s.nodeOf(s.value)
	n.Expr = s.filled(n.Expr)
	if s.toDate != "" {
		n.Cumulative, n.Grains = string(s.toDate)+" to date", []string{string(day)}
	}
	return n
}

// nodeOf is a metric of the same rows.
func (s *simple) nodeOf(e sqlexpr.Expr) *node {
	n := &node{fact: s.fact, fraction: e.Fraction, spine: s.JoinToTimespine}
	n.Metric = importer.Metric{Expr: e.SQL, Model: s.fact.Name, ZeroDenominator: e.Policy(), Snapshot: s.snapshot}
	if s.fact.grain() != day {
		n.Grains = grainsFrom(s.fact.grain(), func(grain) bool { return true })
	}
	return n
}

func (f filling) filled(expr string) string {
	if f.FillNullsWith == nil {
		return expr
	}
	return fmt.Sprintf("coalesce(%s, %d)", expr, *f.FillNullsWith)
}
