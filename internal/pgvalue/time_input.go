package pgvalue

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// maxYear is the last whole year whose microseconds since 1970 fit an int64.
const maxYear = 294246

func parseTime(kind sqltype.Kind, text string, c Clock) (Value, error) {
	switch word := fold(text); word {
	case "infinity", "+infinity", "-infinity":
		return Value{Type: sqltype.Of(kind), Text: strings.TrimPrefix(word, "+")}, nil
	case "epoch":
		return Time(kind, time.Unix(0, 0).UTC()), nil
	case "now":
		return Time(kind, c.Now.In(c.Zone.Location())), nil
	}
	t, err := readTime(kind, text, c)
	if err != nil {
		return Value{}, err
	}
	if !inRange(t) {
		return Value{}, yearOutOfRange(kind, text)
	}
	return Time(kind, t), nil
}

// inRange keeps out of a statement the years that engines do not read alike.
func inRange(t time.Time) bool { return t.Year() >= 1 && t.Year() <= maxYear }

func yearOutOfRange(kind sqltype.Kind, text string) error {
	return refusal.Mistake(refusal.DatetimeFieldOverflow, `%s out of range: "%s"`, strings.Fields(kind.String())[0], text).
		WithHint("Use a year from 1 to %d, or infinity.", maxYear)
}

// The ways in which a part of a literal can be wrong. The message quotes the whole literal.
var (
	errSyntax       = errors.New("syntax")
	errField        = errors.New("field out of range")
	errDisplacement = errors.New("displacement out of range")
)

// readTime reads a finite date or timestamp, in UTC.
func readTime(kind sqltype.Kind, text string, c Clock) (time.Time, error) {
	t, err := readTimeParts(kind, fold(text), c)
	switch {
	case errors.Is(err, errSyntax):
		err = invalidSyntax(kind, text)
	case errors.Is(err, errField):
		err = refusal.Mistake(refusal.DatetimeFieldOverflow, `date/time field value out of range: "%s"`, text)
	case errors.Is(err, errDisplacement):
		err = refusal.Mistake(refusal.InvalidZoneDisplacement, `time zone displacement out of range: "%s"`, text)
	}
	return t, err
}

// afterDate is what may follow a date: a time, a zone, and an era on either side of the zone.
var afterDate = regexp.MustCompile(`^(?:(?:t|,?\s+)(\d\d?:\d\d?(?::\d\d?(?:\.\d*)?)?|\d{6}(?:\.\d+)?)(?:\s*([ap]m)(?:\s|$))?)?` +
	`(?:\s*(ad|bc)(?:\s|$))?(?:\s*([-+]\d[\d:]*|[a-z][-+:/\w]*))?(?:\s+(ad|bc))?$`)

func readTimeParts(kind sqltype.Kind, text string, c Clock) (time.Time, error) {
	date, rest, ok := cutDate(text, c)
	m := afterDate.FindStringSubmatch(rest)
	if !ok || m == nil || (m[3] != "" && m[5] != "") {
		return time.Time{}, errSyntax
	}
	if m[1] == "" && rest != "" && !strings.ContainsAny(rest[:1], spaces+"+") {
		return time.Time{}, errSyntax // PostgreSQL takes what touches a date as part of it
	}
	clock, err := readClock(m[1], m[2])
	if err != nil {
		return time.Time{}, err
	}
	day, err := date.midnight(m[3]+m[5] == "bc")
	if err != nil {
		return time.Time{}, err
	}
	wall := day.Add(clock)
	zone, err := readZone(m[4], c.Zone, wall)
	switch {
	case err != nil:
		return time.Time{}, err
	case kind == sqltype.Date:
		return day, nil
	case kind == sqltype.Timestamp:
		return wall, nil
	}
	return zone.instant(wall), nil
}

// readClock reads h:m, h:m:s.f or hhmmss.f. A leap second and 24:00 carry over.
func readClock(text, meridiem string) (time.Duration, error) {
	text, fraction, _ := strings.Cut(text, ".")
	if text != "" && !strings.Contains(text, ":") {
		text = text[:2] + ":" + text[2:4] + ":" + text[4:]
	}
	parts := strings.Split(text+"::", ":")
	hour, minute, second := atoi(parts[0]), atoi(parts[1]), atoi(parts[2])
	if meridiem != "" && hour > 12 {
		return 0, errField
	}
	switch meridiem {
	case "am":
		hour %= 12
	case "pm":
		hour = hour%12 + 12
	}
	micros := int64((hour*60+minute)*60+second)*microsPerSecond + fractionMicros(fraction)
	if minute > 59 || second > 60 || micros > microsPerDay {
		return 0, errField
	}
	return time.Duration(micros) * time.Microsecond, nil
}

// fractionOf reads the digits after a point. PostgreSQL does so in floating point.
func fractionOf(digits string) float64 {
	f, _ := strconv.ParseFloat("0."+digits, 64)
	return f
}

func fractionMicros(digits string) int64 {
	return int64(math.RoundToEven(fractionOf(digits) * microsPerSecond))
}

var (
	isoOffset = regexp.MustCompile(`^([-+])(?:(\d\d?)(?::(\d\d?)(?::(\d\d?))?)?|(\d\d?)(\d\d))$`)
	utcOffset = regexp.MustCompile(`^(?:utc|gmt)[-+]`)
)

// abbreviations are the common ones of PostgreSQL's default set, in hours east.
var abbreviations = map[string]int{
	"z": 0, "zulu": 0, "ut": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9,
	"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
}

// readZone reads the zone of a literal. Unlike in the setting, a bare offset here counts east.
func readZone(text string, session Zone, wall time.Time) (Zone, error) {
	if text == "" {
		return session, nil
	}
	if m := isoOffset.FindStringSubmatch(text); m != nil {
		minutes, seconds := atoi(m[3]+m[6]), atoi(m[4])
		offset := atoi(m[2]+m[5])*3600 + minutes*60 + seconds
		if minutes > 59 || seconds > 59 || offset > maxOffset {
			return UTC, errDisplacement
		}
		return Zone{offset: signOf(m[1]) * offset}, nil
	}
	if z, ok := abbreviatedZone(text, session, wall); ok {
		return z, nil
	}
	if z, ok := posixZone(text); ok && utcOffset.MatchString(text) {
		return z, nil
	}
	if !strings.Contains(text, "/") {
		return UTC, errSyntax
	}
	if z, ok := namedZone(text); ok {
		return z, nil
	}
	return UTC, refusal.Mistake(refusal.InvalidParameterValue, `time zone "%s" not recognized`, text)
}

// abbreviatedZone prefers the session's own meaning, as PostgreSQL does: CST in Shanghai is not
// Chicago's, and GMT in the zone GMT-05:00 is not Greenwich's.
func abbreviatedZone(text string, session Zone, wall time.Time) (Zone, bool) {
	if session.rules == nil && strings.EqualFold(strings.TrimRight(session.name, "+-:0123456789"), text) {
		return session, true
	}
	for _, t := range []time.Time{session.instant(wall), wall.AddDate(0, -6, 0)} {
		if name, offset := t.In(session.Location()).Zone(); session.rules != nil && strings.EqualFold(name, text) {
			return Zone{offset: offset}, true
		}
	}
	hours, ok := abbreviations[text]
	return Zone{offset: hours * 3600}, ok
}
