package semantic

import (
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// Whatever depends on the session's time zone is built here from ToLocal and ToInstant, which carry
// the zone with them.

var noTime = pgvalue.Interval(0, 0, 0)

func toInstant(wallClock tree.Expr, zone pgvalue.Zone) tree.Expr {
	return tree.ApplyWith(tree.ToInstant, tree.Options{Zone: zone}, timestamptz, wallClock)
}

func toLocal(instant tree.Expr, zone pgvalue.Zone) tree.Expr {
	if _, fixed := zone.Offset(); fixed {
		return toLocalDay(instant, zone)
	}
	return tree.ApplyWith(tree.ToLocal, tree.Options{Zone: zone}, timestamp, instant)
}

// toLocalDay is toLocal where only the date matters, which a trip through a skipped hour keeps.
func toLocalDay(instant tree.Expr, zone pgvalue.Zone) tree.Expr {
	if call, ok := tree.As(instant, tree.ToInstant); ok && call.Zone == zone {
		return call.Args[0]
	}
	return tree.ApplyWith(tree.ToLocal, tree.Options{Zone: zone}, timestamp, instant)
}

func (b *binder) now(at int32) tree.Expr {
	if b.defining != nil {
		return b.bundle.now
	}
	return b.value(pgvalue.Time(sqltype.Timestamptz, b.env.Clock.Now), written{at: at})
}

// shifted adds an interval to a time, or takes it away.
func shifted(op tree.Op, kind sqltype.Kind) signature {
	return signature{args: kinds{kind, sqltype.Interval}, build: func(b *binder, args []tree.Expr, _ int32) tree.Expr {
		if kind == sqltype.Timestamptz {
			return shiftInstant(op, args[0], args[1], b.env.Clock.Zone)
		}
		return tree.Apply(op, timestamp, b.convert(args[0], timestamp), args[1])
	}}
}

// shiftInstant counts the months on the zone's wall clock, then the days, and then the rest in real time.
// Each step ends on an instant, so one that lands in a skipped hour moves on from the hour after it.
func shiftInstant(op tree.Op, instant, by tree.Expr, zone pgvalue.Zone) tree.Expr {
	onWallClock := func(by tree.Expr) tree.Expr {
		return toInstant(tree.Apply(op, timestamp, toLocal(instant, zone), by), zone)
	}
	if _, fixed := zone.Offset(); fixed {
		return onWallClock(by)
	}
	months, days, rest := splitInterval(by)
	for _, step := range []tree.Expr{months, days} {
		if constant, known := step.(*tree.Const); !known {
			instant = tree.Apply(tree.Case, timestamptz, tree.Test(tree.Eq, step, tree.Literal(noTime)), instant, onWallClock(step))
		} else if constant.Value != noTime {
			instant = onWallClock(step)
		}
	}
	return shiftInstant(op, instant, rest, pgvalue.UTC)
}

// splitInterval keeps the caller's own constant where it is one of the parts, as it nearly always is.
func splitInterval(e tree.Expr) (months, days, rest tree.Expr) {
	if constant, ok := e.(*tree.Const); ok && !constant.Value.Null {
		none := tree.Literal(noTime)
		switch m, d, micros := constant.Value.Interval(); {
		case d == 0 && micros == 0:
			return e, none, none
		case m == 0 && micros == 0:
			return none, e, none
		case m == 0 && d == 0:
			return none, none, e
		}
	}
	months, wholeDays := truncate(tree.Month, e), truncate(tree.Day, e)
	return months, tree.Apply(tree.Sub, interval, wholeDays, months), tree.Apply(tree.Sub, interval, e, wholeDays)
}

// zoneOfSteps is the zone on whose wall clock a series of instants takes even steps.
func (b *binder) zoneOfSteps(step *tree.Const, at int32) pgvalue.Zone {
	zone := b.env.Clock.Zone
	if _, fixed := zone.Offset(); fixed || step.Value.Null {
		return zone
	}
	months, days, micros := step.Value.Interval()
	if months == 0 && days == 0 {
		return pgvalue.UTC
	}
	if micros != 0 {
		b.unsupported(at, "a step of both days and hours, in a time zone with daylight saving,")
	}
	return zone
}

var units = map[tree.Unit]string{
	tree.Microsecond: "microsecond microseconds us usec usecs",
	tree.Millisecond: "millisecond milliseconds ms msec msecs",
	tree.Second:      "second seconds s sec secs",
	tree.Minute:      "minute minutes m min mins",
	tree.Hour:        "hour hours h hr hrs",
	tree.Day:         "day days d",
	tree.Week:        "week weeks w",
	tree.Month:       "month months mon mons",
	tree.Quarter:     "quarter qtr",
	tree.Year:        "year years y yr yrs",
	tree.Decade:      "decade decades dec decs",
	tree.DayOfWeek:   "dow",
	tree.ISODay:      "isodow",
	tree.DayOfYear:   "doy",
	tree.ISOYear:     "isoyear",
	tree.Epoch:       "epoch",
	century:          "century centuries c cent",
	millennium:       "millennium millennia mil mils",
	zoneOffset:       "timezone",
	zoneHour:         "timezone_hour",
	zoneMinute:       "timezone_minute",
}

var (
	clockUnits    = []tree.Unit{tree.Microsecond, tree.Millisecond, tree.Second, tree.Minute, tree.Hour}
	calendarUnits = []tree.Unit{tree.Day, tree.Week, tree.Month, tree.Quarter, tree.Year, tree.Decade, century, millennium}
	dateFields    = slices.Concat(calendarUnits, []tree.Unit{tree.DayOfWeek, tree.ISODay, tree.DayOfYear, tree.ISOYear, tree.Epoch})
	timeFields    = slices.Concat(clockUnits, dateFields)
	spanFields    = slices.Concat(clockUnits, eras, []tree.Unit{tree.Day, tree.Week, tree.Month, tree.Year, tree.Decade, tree.Epoch})
)

// constantText reads an argument that shapes the call, and so cannot vary. It is absent when NULL.
func (b *binder) constantText(e tree.Expr, what string, at int32) (string, bool) {
	constant, ok := e.(*tree.Const)
	if !ok {
		b.unsupported(at, what+" that is not a constant")
		return "", false
	}
	return constant.Value.Text, !constant.Value.Null
}

func (b *binder) unit(e tree.Expr, of sqltype.Kind, allowed []tree.Unit, at int32) (tree.Unit, bool) {
	name, ok := b.constantText(e, "a unit", at)
	if !ok {
		return "", false
	}
	for unit, spellings := range units {
		if !slices.Contains(strings.Fields(spellings), strings.ToLower(name)) {
			continue
		}
		if !slices.Contains(allowed, unit) {
			b.mistake(at, refusal.FeatureNotSupported, "unit %q not supported for type %s", name, of)
		}
		return unit, true
	}
	b.mistake(at, refusal.InvalidParameterValue, "unit %q not recognized for type %s", name, of)
	return "", false
}

func (b *binder) zone(e tree.Expr, at int32) (pgvalue.Zone, bool) {
	name, ok := b.constantText(e, "a time zone", at)
	if !ok {
		return pgvalue.UTC, false
	}
	// Here PostgreSQL tries abbreviations first, and reads a bare number west of Greenwich.
	if !strings.ContainsAny(name, "/:") && !slices.Contains([]string{"UTC", "GMT"}, strings.ToUpper(name)) {
		b.unsupported(at, "a time zone other than UTC, an offset such as +02:00, or a name such as Europe/Paris,")
	}
	zone, err := pgvalue.ParseZone(name)
	if err != nil {
		b.fail(at, err)
	}
	return zone, true
}

func truncate(unit tree.Unit, e tree.Expr) tree.Expr {
	return tree.ApplyWith(tree.DateTrunc, tree.Options{Unit: unit}, e.Type(), e)
}

func dateTrunc(b *binder, args []tree.Expr, at int32) tree.Expr {
	value, zone := args[1], b.env.Clock.Zone
	unit, ok := b.unit(args[0], value.Type().Kind, slices.Concat(clockUnits, calendarUnits), at)
	if ok && len(args) == 3 {
		zone, ok = b.zone(args[2], at)
	}
	_, fixed := zone.Offset()
	switch {
	case !ok:
		return tree.Null(value.Type())
	case slices.Contains(eras, unit) && value.Type() == timestamp:
		return b.startOfEra(unit, value)
	case slices.Contains(eras, unit):
		return toInstant(b.startOfEra(unit, toLocalDay(value, zone)), zone)
	case value.Type() == timestamp:
		return truncate(unit, value)
	case fixed || slices.Contains(calendarUnits, unit):
		return toInstant(truncate(unit, toLocalDay(value, zone)), zone)
	}
	// Within a day the instant keeps its offset, so that the hour that a zone repeats stays two hours.
	local := toLocal(value, zone)
	return shiftInstant(tree.Sub, value, tree.Apply(tree.Sub, interval, local, truncate(unit, local)), pgvalue.UTC)
}

// extract gives a numeric, and datePart a double.
func extract(b *binder, args []tree.Expr, at int32) tree.Expr {
	value, kind := args[1], args[1].Type().Kind
	allowed := map[sqltype.Kind][]tree.Unit{kDate: dateFields, kTS: timeFields, kTZ: slices.Concat(timeFields, zoneFields), kSpan: spanFields}
	unit, ok := b.unit(args[0], kind, allowed[kind], at)
	if !ok {
		return tree.Null(numericOf(tree.BigInt))
	}
	if derived := b.derivedField(unit, value); derived != nil {
		return b.convert(derived, anyNumeric)
	}
	if kind == sqltype.Timestamptz && unit == tree.Epoch {
		value = toLocal(value, pgvalue.UTC)
	} else if kind != sqltype.Interval {
		value = b.convert(value, timestamp)
	}
	field := func(unit tree.Unit) tree.Expr { return fieldOf(unit, value) }
	switch {
	case unit == tree.Epoch && kind == sqltype.Date:
		return b.convert(b.arithmetic(tree.Div, field(unit), tree.Int(sqltype.Int8, 1e6)), anyNumeric)
	case unit == tree.Epoch:
		return b.shiftPoint(field(unit), 6)
	case unit == tree.Second:
		return b.shiftPoint(field(tree.Microsecond), 6)
	case unit == tree.Millisecond:
		return b.shiftPoint(field(tree.Microsecond), 3)
	}
	return b.convert(field(unit), anyNumeric)
}

func datePart(b *binder, args []tree.Expr, at int32) tree.Expr {
	if args[1].Type() == date {
		args[1] = b.convert(args[1], timestamp)
	}
	field := extract(b, args, at)
	if cast, ok := tree.As(field, tree.Cast); ok {
		field = cast.Args[0]
	}
	return b.convert(field, double)
}

func ofTimes(build builder) []signature {
	return tree.Map(kinds{sqltype.Date, sqltype.Timestamp, sqltype.Timestamptz, sqltype.Interval}, func(kind sqltype.Kind) signature {
		return signature{args: kinds{sqltype.Text, kind}, build: build}
	})
}

// atTimeZone turns a wall clock into an instant, or an instant into a wall clock.
func atTimeZone(b *binder, args []tree.Expr, at int32) tree.Expr {
	zone, ok := b.zone(args[0], at)
	move := toLocal
	if args[1].Type() == timestamp {
		move = toInstant
	}
	if !ok {
		return move(tree.Null(args[1].Type()), zone)
	}
	return move(args[1], zone)
}

func fromEpoch(_ *binder, args []tree.Expr, _ int32) tree.Expr {
	seconds := tree.Apply(tree.Mul, interval, tree.Literal(pgvalue.Interval(0, 0, 1e6)), args[0])
	return toInstant(tree.Apply(tree.Add, timestamp, tree.Literal(pgvalue.Timestamp(sqltype.Timestamp, 0)), seconds), pgvalue.UTC)
}

// toPrecision rounds a timestamp to so many decimals. PostgreSQL takes halves away from the year 2000.
func (b *binder) toPrecision(e tree.Expr, digits int32, at int32) tree.Expr {
	unit, half := tree.Second, int64(500_000)
	switch {
	case digits >= 6 || b.err != nil:
		return e
	case e.Type() == timestamptz:
		return toInstant(b.toPrecision(toLocal(e, pgvalue.UTC), digits, at), pgvalue.UTC)
	case digits == 3:
		unit, half = tree.Millisecond, 500
	case digits != 0:
		return b.unsupported(at, "a timestamp's precision other than 0, 3 or 6")
	}
	early := tree.Test(tree.Lt, e, tree.CastTo(dateConstant(2000, 1, 1), timestamp))
	nudge := either(early, tree.Literal(pgvalue.Interval(0, 0, half-1)), tree.Literal(pgvalue.Interval(0, 0, half)))
	return truncate(unit, tree.Apply(tree.Add, timestamp, e, nudge))
}
