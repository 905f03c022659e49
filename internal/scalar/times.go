package scalar

import (
	"math"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

var errTimeRange = refusal.Mistake(refusal.DatetimeFieldOverflow, "date/time value out of range")

// timeText spells a time, if it is in the years that a value can hold.
func timeText(kind sqltype.Kind, t time.Time) (string, error) {
	v := pgvalue.Time(kind, t)
	if held, ok := v.Time(); !ok || t.Year() < 1 || held.Year() != t.Year() {
		return "", errTimeRange
	}
	return v.Text, nil
}

// finiteTime reads a timestamp.
func finiteTime(arg string) (time.Time, error) {
	t, ok := pgvalue.Value{Type: sqltype.Of(sqltype.Timestamp), Text: arg}.Time()
	if !ok {
		return t, errTimeRange
	}
	return t, nil
}

func sinceMidnight(t time.Time) int64 { return t.Sub(t.Truncate(24 * time.Hour)).Microseconds() }

// age subtracts field from field, and borrows days from the earlier time's month.
func age(args []string) (string, error) {
	late, err := finiteTime(args[0])
	if err != nil {
		return "", err
	}
	early, err := finiteTime(args[1])
	if err != nil {
		return "", err
	}
	sign := int64(1)
	if late.Before(early) {
		late, early, sign = early, late, -1
	}
	months, days := 12*(late.Year()-early.Year())+int(late.Month()-early.Month()), late.Day()-early.Day()
	micros := sinceMidnight(late) - sinceMidnight(early)
	if micros < 0 {
		micros, days = micros+microsPerDay, days-1
	}
	if days < 0 {
		days, months = days+time.Date(early.Year(), early.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day(), months-1
	}
	return span{sign * int64(months), sign * int64(days), sign * micros}.text()
}

// dateBin takes a stride, a timestamp and an origin.
func dateBin(args []string) (string, error) {
	source, err := finiteTime(args[1])
	if err != nil {
		return args[1], nil // an infinity is its own bin
	}
	origin, err := finiteTime(args[2])
	if err != nil {
		return "", err
	}
	stride, err := readSpan(args[0])
	step := stride.days*microsPerDay + stride.micros
	switch {
	case err != nil:
		return "", err
	case stride.months != 0:
		return "", refusal.Mistake(refusal.FeatureNotSupported, "timestamps cannot be binned into intervals containing months or years")
	case stride.length() >= math.MaxInt64:
		return "", errIntervalRange
	case step <= 0:
		return "", refusal.Mistake(refusal.DatetimeFieldOverflow, "stride must be greater than zero")
	}
	past := (source.UnixMicro() - origin.UnixMicro()) % step
	if past < 0 {
		past += step
	}
	return timeText(sqltype.Timestamp, time.UnixMicro(source.UnixMicro()-past).UTC())
}

// makeTimestamp takes a year, a month, a day, an hour, a minute and seconds.
func makeTimestamp(args []string) (string, error) {
	date, err := makeDate(args[:3])
	if err != nil {
		return "", err
	}
	day, err := finiteTime(date)
	hour, minute, micros := number(args[3]), number(args[4]), math.RoundToEven(float(args[5])*1e6)
	clock := float64(hour*60+minute)*60e6 + micros
	if err != nil || hour < 0 || minute < 0 || minute > 59 || math.IsNaN(micros) || micros < 0 || micros > 60e6 || clock > microsPerDay {
		return "", errTimeRange
	}
	return timeText(sqltype.Timestamp, day.Add(time.Duration(clock)*time.Microsecond))
}
