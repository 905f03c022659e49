package legs

import (
	"math/big"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// maxRanges bounds the IN list that is written out as ranges.
const maxRanges = 64

var mirrored = map[tree.Op]tree.Op{tree.Eq: tree.Eq, tree.Ne: tree.Ne, tree.Lt: tree.Gt, tree.Le: tree.Ge, tree.Gt: tree.Lt, tree.Ge: tree.Le}

// timeRanges turns a comparison of a function of a time column into half-open ranges of the bare
// column, which indexes and partitions can serve:
//
//	extract(year FROM d) = 1995   →   d >= '1995-01-01' AND d < '1996-01-01'
func timeRanges(f tree.Fact) tree.Fact {
	f.Where = mapComparisons(f.Where, func(comparison *tree.Call) tree.Expr {
		op, args := comparison.Op, comparison.Args
		if _, flipped := args[0].(*tree.Const); flipped && op != tree.In {
			op, args = mirrored[op], []tree.Expr{args[1], args[0]}
		}
		if _, isCall := args[0].(*tree.Call); !isCall || len(args) > maxRanges {
			return comparison
		}
		ranges := make([]tree.Expr, len(args)-1)
		for i, value := range args[1:] {
			if ranges[i] = timeRange(op, args[0], value); ranges[i] == nil {
				return comparison
			}
		}
		if len(ranges) == 1 {
			return ranges[0]
		}
		return tree.Test(tree.Or, ranges...)
	})
	return f
}

// timeRange is nil where e is not a function of a time column that never decreases.
func timeRange(op tree.Op, e, value tree.Expr) tree.Expr {
	constant, ok := value.(*tree.Const)
	if !ok || constant.Value.Null || constant.Withheld {
		return nil
	}
	e, reaches, passes, ok := thresholds(e, constant.Value)
	if !ok {
		return nil
	}
	column, from, okFrom := earliest(e, reaches)
	_, past, okPast := earliest(e, passes)
	if !okFrom || !okPast {
		return nil
	}
	test := func(op tree.Op, t time.Time) tree.Expr {
		return tree.Test(op, column, tree.Literal(pgvalue.Time(column.T.Kind, t)))
	}
	switch op {
	case tree.Ge, tree.Lt:
		return test(op, from)
	case tree.Gt:
		return test(tree.Ge, past)
	case tree.Le:
		return test(tree.Lt, past)
	case tree.Ne:
		return tree.Test(tree.Or, test(tree.Lt, from), test(tree.Ge, past))
	}
	return tree.All(test(tree.Ge, from), test(tree.Lt, past))
}

// thresholds restates e and a value as a time, the first time at which e reaches the value, and the
// first at which it is past it.
func thresholds(e tree.Expr, v pgvalue.Value) (asTime tree.Expr, reaches, passes time.Time, ok bool) {
	if v.Type.Kind.IsTime() {
		reaches, ok = v.Time()
		return e, reaches, reaches.Add(time.Microsecond), ok
	}
	// A year is whole, so these keep it.
	for {
		call, keeps := tree.As(e, tree.Cast, tree.Trunc, tree.Floor, tree.Ceil, tree.Round)
		if !keeps || len(call.Args) > 1 || !call.T.Kind.IsNumber() {
			break
		}
		e = call.Args[0]
	}
	field, isField := tree.As(e, tree.Extract)
	year, isNumber := new(big.Rat).SetString(v.Text)
	if !isField || field.Unit != tree.Year || !isNumber || !year.IsInt() || year.Num().BitLen() > 14 {
		return nil, reaches, passes, false
	}
	reaches = time.Date(int(year.Num().Int64()), time.January, 1, 0, 0, 0, 0, time.UTC)
	return field.Args[0], reaches, reaches.AddDate(1, 0, 0), field.Args[0].Type().Kind.IsTime()
}

// earliest finds the column that e is a function of, and its least value at which e is t or later.
func earliest(e tree.Expr, t time.Time) (tree.Column, time.Time, bool) {
	ok := t.Year() > 1 && t.Year() < 9999 && e.Type().Kind.IsTime()
	if e.Type().Kind == sqltype.Date {
		t = roundUp(t, tree.Day)
	}
	call, isCall := tree.As(e, tree.Cast, tree.DateTrunc, tree.ToLocal, tree.ToInstant)
	if !ok || !isCall {
		column, isColumn := e.(tree.Column)
		return column, t, ok && isColumn
	}
	zone := call.Zone.Location()
	switch call.Op {
	case tree.DateTrunc:
		t = roundUp(t, call.Unit)
	case tree.ToLocal:
		t = onClock(t, zone)
		ok = steady(t)
	case tree.ToInstant:
		ok = steady(t.In(zone))
		t = onClock(t.In(zone), time.UTC)
	}
	column, t, found := earliest(call.Args[0], t.UTC())
	return column, t, ok && found
}

// onClock is the moment at which a zone's clock reads what t's does.
func onClock(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), zone)
}

// steady reports whether t is clear of the hours that its zone skips or repeats, within which instants
// and wall clocks do not keep each other's order.
func steady(t time.Time) bool {
	start, end := t.ZoneBounds()
	for _, change := range []time.Time{start, end} {
		_, before := change.Add(-time.Second).Zone()
		_, after := change.Zone()
		if !change.IsZero() && t.Sub(change).Abs() <= (time.Duration(after-before)*time.Second).Abs() {
			return false
		}
	}
	return true
}

var (
	lengths = map[tree.Unit]time.Duration{
		tree.Microsecond: time.Microsecond, tree.Millisecond: time.Millisecond, tree.Second: time.Second,
		tree.Minute: time.Minute, tree.Hour: time.Hour, tree.Day: 24 * time.Hour,
		tree.Week: 7 * 24 * time.Hour, // Go counts from a Monday
	}
	months = map[tree.Unit]int{tree.Month: 1, tree.Quarter: 3, tree.Year: 12, tree.Decade: 120}
)

// roundUp is the first start of a unit at or after t.
func roundUp(t time.Time, unit tree.Unit) time.Time {
	before := t.Add(-time.Microsecond)
	if length, ok := lengths[unit]; ok {
		return before.Truncate(length).Add(length)
	}
	month := before.Year()*12 + int(before.Month()) - 1
	return time.Date(0, time.Month(month-month%months[unit]+months[unit]+1), 1, 0, 0, 0, 0, time.UTC)
}
