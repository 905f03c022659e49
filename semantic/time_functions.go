package semantic

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

func ages() []signature {
	build := func(b *binder, args []tree.Expr, at int32) tree.Expr {
		if len(args) == 1 {
			args = []tree.Expr{b.convert(b.now(at), date), args[0]}
		}
		return tree.Apply(tree.Age, interval, b.convertAll(args, timestamp)...)
	}
	return tree.Map([]kinds{{kTS}, {kTZ}, {kTS, kTS}, {kTZ, kTZ}}, func(args kinds) signature { return signature{args: args, build: build} })
}

func binInstant(_ *binder, args []tree.Expr, _ int32) tree.Expr {
	return toInstant(tree.Apply(tree.DateBin, timestamp, args[0], toLocal(args[1], pgvalue.UTC), toLocal(args[2], pgvalue.UTC)), pgvalue.UTC)
}

func makeInstant() []signature {
	build := func(b *binder, args []tree.Expr, at int32) tree.Expr {
		wallClock := tree.Apply(tree.MakeTimestamp, timestamp, args[:6]...)
		if len(args) == 6 {
			return b.convert(wallClock, timestamptz)
		}
		// Unlike in AT TIME ZONE, a bare offset would count east.
		if name, _ := b.constantText(args[6], "a time zone", at); strings.IndexAny(name, "+-0123456789") == 0 {
			return b.unsupported(at, "an offset in make_timestamptz")
		}
		return atTimeZone(b, []tree.Expr{args[6], wallClock}, at)
	}
	fields := kinds{kInt, kInt, kInt, kInt, kInt, kDbl}
	return []signature{{args: fields, build: build}, {args: append(fields, kText), build: build}}
}

var intervalParameters = []string{"years", "months", "weeks", "days", "hours", "mins", "secs"}

// arguments binds a call's arguments. Only make_interval's can be named, and they are all optional.
func (b *binder) arguments(name string, nodes []*pg.Node, p place) []tree.Expr {
	if name != "make_interval" || len(nodes) > len(intervalParameters) {
		return b.exprs(nodes, p)
	}
	args, given := slices.Repeat([]tree.Expr{intZero}, len(intervalParameters)), map[int]bool{}
	for i, node := range nodes {
		at := locationOf(node)
		if named := node.GetNamedArgExpr(); named != nil {
			i, node = slices.Index(intervalParameters, named.Name), named.Arg
		} else if i > 0 && nodes[i-1].GetNamedArgExpr() != nil {
			b.mistake(at, refusal.SyntaxError, "positional argument cannot follow named argument")
		}
		if i < 0 || given[i] {
			return []tree.Expr{b.mistake(at, refusal.UndefinedFunction, "make_interval takes each of %s once", strings.Join(intervalParameters, ", "))}
		}
		args[i], given[i] = b.expr(node, p), true
	}
	return args
}

// atOffset is AT TIME ZONE with an interval, which counts east.
func atOffset(b *binder, args []tree.Expr, at int32) tree.Expr {
	offset := args[0]
	if value, ok := b.constantText(offset, "a time zone", at); ok {
		months, days, micros := pgvalue.Value{Text: value}.Interval()
		if months != 0 || days != 0 {
			return b.mistake(at, refusal.InvalidParameterValue, "interval time zone must not include months or days")
		}
		offset = b.value(pgvalue.Interval(0, 0, micros-micros%1e6), written{at: at})
	}
	if args[1].Type() == timestamp {
		return toInstant(tree.Apply(tree.Sub, timestamp, args[1], offset), pgvalue.UTC)
	}
	return tree.Apply(tree.Add, timestamp, toLocal(args[1], pgvalue.UTC), offset)
}

// overlapping lists the signatures of OVERLAPS, in which each period has an end or a length.
func overlapping() (all []signature) {
	for _, k := range (kinds{kTS, kTZ}) {
		for _, args := range []kinds{{k, k, k, k}, {k, kSpan, k, k}, {k, k, k, kSpan}, {k, kSpan, k, kSpan}} {
			all = append(all, signature{args: args, build: overlaps})
		}
	}
	return all
}

// overlaps is standard SQL's definition, in which an unknown end need not make the answer unknown.
func overlaps(b *binder, args []tree.Expr, at int32) tree.Expr {
	less := func(x, y tree.Expr) tree.Expr { return tree.Test(tree.Lt, x, y) }
	period := func(from, to tree.Expr) (start, end tree.Expr) {
		t := from.Type()
		if to.Type() == interval {
			to = shifted(tree.Add, t.Kind).build(b, []tree.Expr{from, to}, at)
		}
		return tree.Apply(tree.Least, t, from, to), tree.Apply(tree.Case, t, less(from, to), to, tree.NotNull(to), from, tree.Null(t))
	}
	start1, end1 := period(args[0], args[1])
	start2, end2 := period(args[2], args[3])
	return tree.Test(tree.Case,
		less(start2, start1), tree.Test(tree.Or, less(start1, end2), less(end1, end2)),
		less(start1, start2), tree.Test(tree.Or, less(start2, end1), less(end2, end1)),
		tree.Test(tree.Or, tree.Test(tree.Eq, end1, end2), tree.Test(tree.Ne, end1, end2)))
}

// These units never reach a plan: they are computed from others.
const (
	century    tree.Unit = "century"
	millennium tree.Unit = "millennium"
	zoneOffset tree.Unit = "timezone"
	zoneHour   tree.Unit = "timezone_hour"
	zoneMinute tree.Unit = "timezone_minute"
)

var (
	eras       = []tree.Unit{century, millennium}
	zoneFields = []tree.Unit{zoneOffset, zoneHour, zoneMinute}
	yearsIn    = map[tree.Unit]int64{tree.Decade: 10, century: 100, millennium: 1000}
)

func fieldOf(unit tree.Unit, e tree.Expr) tree.Expr {
	return tree.ApplyWith(tree.Extract, tree.Options{Unit: unit}, tree.BigInt, e)
}

func byNumber(op tree.Op, e tree.Expr, n int64) tree.Expr {
	return tree.Apply(op, tree.BigInt, e, tree.Int(sqltype.Int8, n))
}

// derivedField is nil for a unit that Extract knows.
func (b *binder) derivedField(unit tree.Unit, value tree.Expr) tree.Expr {
	switch years := yearsIn[unit]; {
	case value.Type() == interval && unit == tree.Week:
		return byNumber(tree.Div, fieldOf(tree.Day, value), 7)
	case value.Type() == interval && years > 0:
		return byNumber(tree.Div, fieldOf(tree.Year, value), years)
	case slices.Contains(eras, unit):
		return byNumber(tree.Div, byNumber(tree.Add, fieldOf(tree.Year, b.convert(value, timestamp)), years-1), years)
	case !slices.Contains(zoneFields, unit):
		return nil
	}
	offset := tree.Apply(tree.Sub, interval, b.convert(value, timestamp), toLocal(value, pgvalue.UTC))
	fields := map[tree.Unit]tree.Expr{
		zoneOffset: byNumber(tree.Div, fieldOf(tree.Epoch, offset), 1e6),
		zoneHour:   fieldOf(tree.Hour, offset),
		zoneMinute: fieldOf(tree.Minute, offset),
	}
	return tree.When(tree.Test(tree.IsFinite, value), fields[unit])
}

// startOfEra truncates a timestamp to a century or a millennium, which begin in a year that ends in 1.
func (b *binder) startOfEra(unit tree.Unit, value tree.Expr) tree.Expr {
	year := byNumber(tree.Sub, byNumber(tree.Mul, b.derivedField(unit, value), yearsIn[unit]), yearsIn[unit]-1)
	start := tree.CastTo(tree.Apply(tree.MakeDate, date, tree.CastTo(year, integer), intOne, intOne), timestamp)
	return tree.Apply(tree.Case, timestamp, tree.Test(tree.IsFinite, value), start, value)
}

func truncateSpan(b *binder, args []tree.Expr, at int32) tree.Expr {
	allowed := slices.Concat(clockUnits, eras, []tree.Unit{tree.Day, tree.Month, tree.Quarter, tree.Year, tree.Decade})
	unit, ok := b.unit(args[0], kSpan, allowed, at)
	switch {
	case !ok:
		return tree.Null(interval)
	case yearsIn[unit] > 0:
		years := tree.CastTo(byNumber(tree.Mul, b.derivedField(unit, args[1]), yearsIn[unit]), integer)
		return tree.Apply(tree.MakeInterval, interval, years, intZero, intZero, intZero, intZero, intZero, tree.Literal(pgvalue.Float(kDbl, 0)))
	}
	return truncate(unit, args[1])
}
