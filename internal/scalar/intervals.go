package scalar

import (
	"cmp"
	"math"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

const (
	daysPerMonth  = 30
	secondsPerDay = 86400
	microsPerDay  = secondsPerDay * 1_000_000
)

var (
	errIntervalRange = refusal.Mistake(refusal.DatetimeFieldOverflow, "interval out of range")
	errZeroDivisor   = refusal.Mistake(refusal.DivisionByZero, "division by zero")
)

// span is an interval with room to overflow.
type span struct{ months, days, micros int64 }

func readSpan(arg string) (span, error) {
	v, err := pgvalue.Parse(sqltype.Of(sqltype.Interval), arg, pgvalue.Clock{})
	months, days, micros := v.Interval()
	return span{int64(months), int64(days), micros}, err
}

func (s span) text() (string, error) {
	if s.months != int64(int32(s.months)) || s.days != int64(int32(s.days)) {
		return "", errIntervalRange
	}
	return pgvalue.Interval(int32(s.months), int32(s.days), s.micros).Text, nil
}

// length is the days and the time, in microseconds.
func (s span) length() float64 { return float64(s.days)*microsPerDay + float64(s.micros) }

func ofSpan(f func(span) span) func([]string) (string, error) {
	return func(args []string) (string, error) {
		s, err := readSpan(args[0])
		if err != nil {
			return "", err
		}
		return f(s).text()
	}
}

// carry moves whole units from a small part to a large one, and leaves both with one sign.
func carry(large, small, unit int64) (int64, int64) {
	large, small = large+small/unit, small%unit
	if sign := int64(cmp.Compare(large, 0)); sign*small < 0 {
		return large - sign, small + sign*unit
	}
	return large, small
}

func justifyHours(s span) span {
	s.days, s.micros = carry(s.days, s.micros, microsPerDay)
	return s
}

func justifyDays(s span) span {
	s.months, s.days = carry(s.months, s.days, daysPerMonth)
	return s
}

func justifyInterval(s span) span {
	return justifyDays(justifyHours(span{0, s.months*daysPerMonth + s.days, s.micros}))
}

// whole converts floats that hold whole numbers.
func whole(months, days, micros float64) (string, error) {
	if largest := max(math.Abs(months), math.Abs(days), math.Abs(micros)); math.IsNaN(largest) || largest >= math.MaxInt64 {
		return "", errIntervalRange
	}
	return span{int64(months), int64(days), int64(micros)}.text()
}

// makeInterval takes years, months, weeks, days, hours, minutes and seconds.
func makeInterval(args []string) (string, error) {
	micros := (float(args[4])*60+float(args[5]))*60e6 + math.RoundToEven(float(args[6])*1e6)
	return whole(float(args[0])*12+float(args[1]), float(args[2])*7+float(args[3]), micros)
}

// divideInterval passes the fraction of a month on to the days, and that of a day to the time.
func divideInterval(args []string) (string, error) {
	s, err := readSpan(args[0])
	by := float(args[1])
	if by == 0 {
		err = errZeroDivisor
	}
	if err != nil {
		return "", err
	}
	toMillionths := func(f float64) float64 { return math.RoundToEven(f*1e6) / 1e6 }
	months, ofMonth := math.Modf(float64(s.months) / by)
	days, ofDay := math.Modf(float64(s.days) / by)
	moreDays, ofMoreDays := math.Modf(toMillionths(ofMonth * daysPerMonth))
	seconds := toMillionths((ofDay + ofMoreDays) * secondsPerDay)
	days += moreDays + math.Trunc(seconds/secondsPerDay)
	return whole(months, days, math.RoundToEven(float64(s.micros)/by+float64(math.Mod(seconds, secondsPerDay)*1e6)))
}
