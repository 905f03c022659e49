package dbt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/sqlexpr"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// grain is a time granularity.
type grain = name

const (
	day  grain = "day"
	week grain = "week"
)

// Both are from the finest to the coarsest.
var (
	calendarGrains = []grain{day, week, "month", "quarter", "year"}
	clockGrains    = []grain{"microsecond", "millisecond", "second", "minute", "hour"}
)

// length is a stretch of the calendar: days or months, never both.
type length struct{ days, months int }

var lengths = map[grain]length{day: {days: 1}, week: {days: 7}, "month": {months: 1}, "quarter": {months: 3}, "year": {months: 12}}

// rank orders the calendar's grains. It is -1 for any other.
func rank(g grain) int { return slices.Index(calendarGrains, g) }

// grainsFrom lists the calendar's grains, from the finest given, that pass the test.
func grainsFrom(finest grain, allowed func(grain) bool) (grains []string) {
	for _, g := range calendarGrains[max(rank(finest), 0):] {
		if allowed(g) {
			grains = append(grains, string(g))
		}
	}
	return grains
}

// span is a count of a grain.
type span struct {
	count int
	unit  grain
}

func parseSpan(text string) (span, error) {
	if words := strings.Fields(strings.ToLower(text)); len(words) == 2 {
		count, err := strconv.Atoi(words[0])
		if unit := grain(strings.TrimSuffix(words[1], "s")); err == nil && count > 0 && rank(unit) >= 0 {
			return span{count, unit}, nil
		}
	}
	return span{}, importer.Unfitf("%q is not a number of days, weeks, months, quarters or years", text)
}

func (s span) String() string {
	if s.count == 1 {
		return fmt.Sprint("1 ", s.unit)
	}
	return fmt.Sprintf("%d %ss", s.count, s.unit)
}

func (s span) inMonths() bool { return lengths[s.unit].months > 0 }

// isWhole reports whether the span is always a whole number of the grain's periods.
func (s span) isWhole(g grain) bool {
	own, period := lengths[s.unit], lengths[g]
	if s.inMonths() {
		return g == day || period.months > 0 && s.count*own.months%period.months == 0
	}
	return period.days > 0 && s.count*own.days%period.days == 0
}

// truncated is MetricFlow's reading of a time: the start of its period, as a timestamp.
func truncated(e sqlexpr.Expr, g grain) (sqlexpr.Expr, error) {
	if rank(g) < 0 && !slices.Contains(clockGrains, g) {
		return e, importer.Unfitf("%q is not a standard granularity", g)
	}
	if e.Kind != sqltype.Timestamp {
		e.SQL = fmt.Sprintf("cast(%s as timestamp)", e.SQL)
	}
	return sqlexpr.Expr{SQL: fmt.Sprintf("date_trunc('%s', %s)", g, e.SQL), Kind: sqltype.Timestamp, Divides: e.Divides, Atom: true}, nil
}

// startOfPeriod is truncated, but a date where the grain is the calendar's.
func startOfPeriod(e sqlexpr.Expr, g grain) (_ sqlexpr.Expr, err error) {
	if g != day {
		if e, err = truncated(e, g); err != nil || rank(g) < 0 {
			return e, err
		}
	}
	if e.Kind == sqltype.Date {
		return e, nil
	}
	return sqlexpr.Expr{SQL: fmt.Sprintf("cast(%s as date)", e.SQL), Kind: sqltype.Date, Atom: true}, nil
}
