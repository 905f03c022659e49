package pgformat

import (
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

type field int

const (
	ignored field = iota
	year
	month
	week
	day
	dayOfYear
	weekday   // from 1, for Sunday
	halfOfDay // 1 for the afternoon
	hour
	minute
	second
	milli
	micro
	zoneHours
	zoneMinutes
	fieldCount
)

// reading is what a text has said. As in PostgreSQL, a field of zero has not been said.
type reading struct {
	fields         [fieldCount]int
	iso, gregorian bool
	twelveHours    bool
	rounding       time.Duration
	zoneSign       int
}

// Time is a time that a pattern has read.
type Time struct {
	Day       time.Time // its midnight, in UTC
	Clock     time.Duration
	Offset    time.Duration // east of Greenwich
	HasOffset bool
}

func (r *reading) set(f field, n int, t token) error {
	if f != ignored && r.fields[f] != 0 && r.fields[f] != n {
		return refusal.Mistake(refusal.InvalidDatetimeFormat, "conflicting values for %q field in formatting string", t.text)
	}
	r.fields[f] = n
	return nil
}

func within(n, low, high int) bool { return n >= low && n <= high }

func (r *reading) time(text string) (Time, error) {
	f := r.fields
	if r.twelveHours {
		if !within(f[hour], 1, 12) {
			return Time{}, refusal.Mistake(refusal.InvalidDatetimeFormat, `hour "%d" is invalid for the 12-hour clock`, f[hour])
		}
		f[hour] = f[hour]%12 + 12*f[halfOfDay]
	}
	if err := r.checkDate(); err != nil {
		return Time{}, err
	}
	date, exists := r.date()
	micros := f[milli]*1000 + f[micro]
	switch {
	case !exists || !within(f[hour], 0, 23) || !within(f[minute], 0, 59) || !within(f[second], 0, 59) || !within(micros, 0, 999999):
		return Time{}, refusal.Mistake(refusal.DatetimeFieldOverflow, `date/time field value out of range: "%s"`, text)
	case !within(f[zoneHours], 0, 15) || !within(f[zoneMinutes], 0, 59):
		return Time{}, refusal.Mistake(refusal.InvalidZoneDisplacement, `time zone displacement out of range: "%s"`, text)
	}
	clock := time.Duration((f[hour]*60+f[minute])*60+f[second])*time.Second + time.Duration(micros)*time.Microsecond
	if date.Year() < 2000 && r.rounding > time.Microsecond {
		clock -= time.Microsecond // PostgreSQL rounds halves away from 2000
	}
	offset := time.Duration(r.zoneSign*(f[zoneHours]*60+f[zoneMinutes])) * time.Minute
	return Time{date, clock.Round(r.rounding), offset, r.zoneSign != 0}, nil
}

// checkDate refuses the dates that are before our first year, or said in two ways.
func (r *reading) checkDate() error {
	f := r.fields
	counted := f[week] != 0 || f[dayOfYear] != 0
	switch {
	case f[year] < 1:
		return unsupported("a date without a year of 1 or later", "to_date or to_timestamp")
	case counted && (f[month] != 0 || f[day] != 0), f[week] != 0 && f[dayOfYear] != 0:
		return unsupported("more than one way to count the day", "to_date or to_timestamp")
	}
	return nil
}

func (r *reading) date() (date time.Time, exists bool) {
	f := r.fields
	january4 := midnight(f[year], 1, 4)
	firstMonday := january4.AddDate(0, 0, -(int(january4.Weekday())+6)%7)
	switch {
	case r.iso && f[week] != 0:
		sinceMonday := choose(f[weekday] == 0, 0, choose(f[weekday] > 1, f[weekday]-2, 6))
		return firstMonday.AddDate(0, 0, 7*(f[week]-1)+sinceMonday), true
	case r.iso && f[dayOfYear] != 0:
		return firstMonday.AddDate(0, 0, f[dayOfYear]-1), true
	case f[week] != 0 || f[dayOfYear] != 0:
		date = midnight(f[year], 1, choose(f[week] != 0, 7*f[week]-6, f[dayOfYear]))
		return date, date.Year() == f[year]
	}
	m, d := choose(f[month] == 0, 1, f[month]), choose(f[day] == 0, 1, f[day])
	date = midnight(f[year], m, d)
	return date, date.Year() == f[year] && int(date.Month()) == m && date.Day() == d
}
