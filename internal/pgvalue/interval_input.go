package pgvalue

import (
	"errors"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// unit is one of an interval's units, as a number of months, of days or of microseconds.
type unit struct{ months, days, micros int64 }

var (
	microsecond = unit{micros: 1}
	millisecond = unit{micros: 1000}
	second      = unit{micros: microsPerSecond}
	minute      = unit{micros: microsPerMinute}
	hour        = unit{micros: microsPerHour}
	day         = unit{days: 1}
	week        = unit{days: 7}
	month       = unit{months: 1}
	year        = unit{months: 12}
)

// unitLetters is how much of a unit's name PostgreSQL compares.
const unitLetters = 10

var units = func() map[string]unit {
	byName := map[string]unit{}
	for u, names := range map[unit]string{
		microsecond:     "us usec usecs usecond useconds microsecon",
		millisecond:     "ms msec msecs msecond mseconds millisecon",
		second:          "s sec secs second seconds",
		minute:          "m min mins minute minutes",
		hour:            "h hr hrs hour hours",
		day:             "d day days",
		week:            "w week weeks",
		month:           "mon mons month months",
		year:            "y yr yrs year years",
		{months: 120}:   "dec decs decade decades",
		{months: 1200}:  "c cent century centuries",
		{months: 12000}: "mil mils millennia millennium",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = u
		}
	}
	return byName
}()

var errIntervalRange = refusal.Mistake(refusal.DatetimeFieldOverflow, "interval out of range")

func parseInterval(text string) (Value, error) {
	var s span
	if m := isoInterval.FindStringSubmatch(text); m != nil && text != "P" {
		s.readISO(m[1:])
	} else {
		s.readWords(fold(text))
	}
	switch {
	case errors.Is(s.err, errSyntax):
		return Value{}, invalidSyntax(sqltype.Interval, text)
	case s.err != nil, s.days != int64(int32(s.days)):
		return Value{}, refusal.Mistake(refusal.IntervalFieldOverflow, `interval field value out of range: "%s"`, text)
	case s.months != int64(int32(s.months)):
		return Value{}, errIntervalRange
	}
	return finiteInterval(int32(s.months), int32(s.days), s.micros)
}

// finiteInterval rejects the two values that are PostgreSQL's infinities, which DuckDB lacks.
func finiteInterval(months, days int32, micros int64) (Value, error) {
	v := Interval(months, days, micros)
	if v == Interval(math.MaxInt32, math.MaxInt32, math.MaxInt64) || v == Interval(math.MinInt32, math.MinInt32, math.MinInt64) {
		return Value{}, errIntervalRange
	}
	return v, nil
}

// span adds up the parts of an interval literal, and keeps the first error.
type span struct {
	months, days, micros int64
	used                 map[unit]bool
	err                  error
}

const numberPattern = `(?:\d+\.?\d*|\.\d+)`

var (
	isoInterval = regexp.MustCompile(strings.ReplaceAll(`^P(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#S)?)?$`, "#", `(-?`+numberPattern+`)`))

	clockPart     = regexp.MustCompile(`^(?:([-+]?\d+)\s+)?([-+]?)(\d+):(\d+)(?::(\d+))?(?:\.(\d*))?(?:\s+|$)`)
	yearMonthPart = regexp.MustCompile(`^([-+]?)(\d+)-(\d+)(?:\s+|$)`)
	quantityPart  = regexp.MustCompile(`^([-+]?)\s*(` + numberPattern + `)\s*(?:([a-z]+)[\s,]*|$)`)
)

func (s *span) readISO(numbers []string) {
	for i, u := range []unit{year, month, week, day, hour, minute, second} {
		if numbers[i] != "" {
			s.add(numbers[i], u)
		}
	}
}

func (s *span) readWords(text string) {
	text, ago := strings.CutSuffix(strings.TrimLeft(strings.TrimPrefix(text, "@"), spaces), " ago")
	for text = s.readPart(text); text != "" && s.err == nil; {
		text = s.readPart(text)
	}
	if ago {
		s.months, s.days, s.micros = s.mulAdd(s.months, -1, 0), s.mulAdd(s.days, -1, 0), s.mulAdd(s.micros, -1, 0)
	}
}

// readPart reads one part, and returns the text after it.
func (s *span) readPart(text string) string {
	if m := clockPart.FindStringSubmatch(text); m != nil {
		if m[1] != "" {
			s.add(m[1], day)
		}
		s.addClock(m[2], m[3], m[4], m[5], m[6])
		return text[len(m[0]):]
	}
	if m := yearMonthPart.FindStringSubmatch(text); m != nil {
		s.require(atoi(m[3]) < 12, errField)
		s.months = s.mulAdd(s.integer(m[1]+m[2]), 12, s.months)
		s.add(m[1]+m[3], month)
		return text[len(m[0]):]
	}
	if m := quantityPart.FindStringSubmatch(text); m != nil {
		u, known := units[m[3][:min(len(m[3]), unitLetters)]]
		if m[3] == "" {
			u, known = second, true
		}
		s.require(known, errSyntax)
		s.add(m[1]+m[2], u)
		return text[len(m[0]):]
	}
	s.require(false, errSyntax)
	return ""
}

// addClock adds h:m or h:m:s.f. Two numbers and a fraction are minutes and seconds.
func (s *span) addClock(sign, hours, minutes, seconds, fraction string) {
	if seconds == "" && fraction != "" {
		hours, minutes, seconds = "", hours, minutes
	}
	s.require(atoi(minutes) < 60 && atoi(seconds) <= 60, errField)
	s.add(sign+hours, hour)
	s.add(sign+minutes, minute)
	s.add(sign+seconds, second)
	s.claim(millisecond)
	s.add(sign+strconv.FormatInt(fractionMicros(fraction), 10), microsecond)
}

// add adds a signed decimal number of units. A fraction spills into smaller units, at 30 days a
// month and 24 hours a day, but a fraction of a year stops at whole months.
func (s *span) add(number string, u unit) {
	s.claim(u)
	whole, decimals, _ := strings.Cut(number, ".")
	n, fraction := s.integer(whole), fractionOf(decimals)
	if strings.HasPrefix(whole, "-") {
		fraction = -fraction
	}
	s.months, s.days, s.micros = s.mulAdd(n, u.months, s.months), s.mulAdd(n, u.days, s.days), s.mulAdd(n, u.micros, s.micros)
	switch {
	case u == month:
		s.addDays(fraction * 30)
	case u.months > 0:
		s.months += int64(math.RoundToEven(fraction * float64(u.months/12) * 12))
	case u.days > 0:
		s.addDays(fraction * float64(u.days))
	default:
		s.addMicros(fraction * float64(u.micros))
	}
}

func (s *span) addDays(days float64) {
	whole, fraction := math.Modf(days)
	s.days += int64(whole)
	s.addMicros(fraction * microsPerDay)
}

// addMicros rounds halves towards zero.
func (s *span) addMicros(micros float64) {
	whole, fraction := math.Modf(micros)
	s.micros = s.mulAdd(int64(whole+math.RoundToEven(fraction)), 1, s.micros)
}

// claim notes a unit, which a literal may use only once.
func (s *span) claim(u unit) {
	s.require(!s.used[u], errSyntax)
	if s.used == nil {
		s.used = map[unit]bool{}
	}
	s.used[u] = true
}

// integer reads a sign and digits, either of which may be missing.
func (s *span) integer(text string) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	s.require(!errors.Is(err, strconv.ErrRange), errField)
	return n
}

func (s *span) mulAdd(n, factor, addend int64) int64 {
	result := big.NewInt(n)
	result.Mul(result, big.NewInt(factor)).Add(result, big.NewInt(addend))
	s.require(result.IsInt64(), errField)
	return result.Int64()
}

func (s *span) require(ok bool, err error) {
	if !ok && s.err == nil {
		s.err = err
	}
}
