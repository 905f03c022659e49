package pgformat

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

const spaces = " \t\n\v\f\r"

// numericFields says where each keyword's number goes, and how many digits it has when another follows at once.
var numericFields = map[string]struct {
	field  field
	digits int
}{
	"YYYY": {year, 4}, "YYY": {year, 3}, "YY": {year, 2}, "Y": {year, 1},
	"IYYY": {year, 4}, "IYY": {year, 3}, "IY": {year, 2}, "I": {year, 1},
	"Q": {ignored, 1}, "MM": {month, 2}, "WW": {week, 2}, "IW": {week, 2},
	"DD": {day, 2}, "DDD": {dayOfYear, 3}, "IDDD": {dayOfYear, 3}, "D": {weekday, 1}, "ID": {weekday, 1},
	"HH": {hour, 2}, "HH12": {hour, 2}, "HH24": {hour, 2}, "MI": {minute, 2}, "SS": {second, 2},
	"MS": {milli, 3}, "US": {micro, 6},
	"FF1": {micro, 1}, "FF2": {micro, 2}, "FF3": {micro, 3}, "FF4": {micro, 4}, "FF5": {micro, 5}, "FF6": {micro, 6},
	"TZM": {zoneMinutes, 2},
}

var (
	monthNames = namesOf(time.January, time.December)
	dayNames   = namesOf(time.Sunday, time.Saturday)
)

func namesOf[T interface {
	~int
	String() string
}](first, last T) (names []string) {
	for each := first; each <= last; each++ {
		names = append(names, each.String())
	}
	return names
}

// namedFields are those that are read as one of some names, or as the first three letters of one.
var namedFields = map[string]struct {
	field field
	names []string
	short bool
}{
	"MONTH": {month, monthNames, false}, "MON": {month, monthNames, true},
	"DAY": {weekday, dayNames, false}, "DY": {weekday, dayNames, true},
	"AM": {halfOfDay, []string{"am", "pm"}, false}, "A.M.": {halfOfDay, []string{"a.m.", "p.m."}, false},
	"PM": {halfOfDay, []string{"am", "pm"}, false}, "P.M.": {halfOfDay, []string{"a.m.", "p.m."}, false},
}

var gregorianKeywords = strings.Fields("YYYY YYY YY Y MM MONTH MON WW DDD DD D")

// scanner reads a text loosely, as PostgreSQL's manual describes under "Usage notes for date/time formatting".
type scanner struct {
	reading
	text, rest string
	// surplus is how many more spaces and separators the text has had than the pattern, since the last field.
	surplus int
}

// Read finds the time that a text spells. Fields that the text ends before keep their lowest value.
func (p TimePattern) Read(text string) (Time, error) {
	if i := slices.IndexFunc(p, func(t token) bool { return !t.readable() }); i >= 0 {
		return Time{}, unsupported(p[i].prefix+p[i].text, "to_date or to_timestamp")
	}
	s := scanner{text: text, rest: text}
	for i, t := range p {
		if s.rest == "" {
			break
		}
		if i == 0 || t.keyword != "" {
			s.skipSpaces()
		}
		if t.keyword == "" {
			s.skipLiteral(t)
		} else if err := s.readField(t, p[i+1:]); err != nil {
			return Time{}, err
		}
	}
	return s.time(text)
}

func (t token) isNumeric() bool { return numericFields[t.keyword].digits > 0 }
func (t token) isOffset() bool  { return t.keyword == "TZH" || t.keyword == "OF" }

func (t token) readable() bool {
	return t.keyword == "" || t.isNumeric() || t.isOffset() || namedFields[t.keyword].names != nil
}

func (s *scanner) skipSpaces() {
	trimmed := strings.TrimLeft(s.rest, spaces)
	s.surplus, s.rest = s.surplus+len(s.rest)-len(trimmed), trimmed
}

func startsWithSeparator(text string) bool {
	return text != "" && strings.Contains(spaces+"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", text[:1])
}

func (s *scanner) skipLiteral(t token) {
	separator := !t.quoted && startsWithSeparator(t.text)
	if separator && !startsWithSeparator(s.rest) || !separator && s.surplus > 0 {
		s.surplus--
	} else {
		_, s.rest = cutRune(s.rest)
	}
}

func (s *scanner) readField(t token, following []token) (err error) {
	s.iso = s.iso || t.keyword[0] == 'I'
	s.gregorian = s.gregorian || slices.Contains(gregorianKeywords, t.keyword)
	s.twelveHours = s.twelveHours || t.keyword == "HH" || t.keyword == "HH12"
	if s.iso && s.gregorian {
		return refusal.Mistake(refusal.InvalidDatetimeFormat, "invalid combination of date conventions").
			WithHint("Do not mix Gregorian and ISO week date conventions in a formatting template.")
	}
	// A number that digits follow at once is as wide as its keyword. Any other takes all the digits there are.
	fixed := t.prefix != "FM" && !t.isOrdinal() && len(following) > 0 &&
		(following[0].isNumeric() || following[0].keyword == "" && strings.ContainsAny(following[0].text, "0123456789"))
	switch {
	case t.isNumeric():
		err = s.readNumeric(t, fixed)
	case t.isOffset():
		err = s.readOffset(t, fixed)
	default:
		err = s.readName(t)
	}
	s.surplus = 0
	s.skipSpaces()
	return err
}

func (s *scanner) readNumeric(t token, fixed bool) error {
	spec := numericFields[t.keyword]
	n, width, err := s.integer(t, spec.digits, fixed)
	if err == nil {
		err = s.set(spec.field, n, t)
	}
	if err != nil {
		return err
	}
	switch {
	case spec.field == year && spec.digits < 4 && width < 4:
		s.fields[year] = yearNear2020(n)
	case spec.field == milli || spec.field == micro:
		s.fields[spec.field] *= pow10(max(choose(spec.field == milli, 3, 6)-width, 0))
		s.rounding = choose(t.keyword[0] == 'F', time.Duration(pow10(6-spec.digits))*time.Microsecond, s.rounding)
	case t.keyword == "ID":
		s.fields[weekday] = choose(n >= 7, 1, n+1)
	case spec.field == zoneMinutes && s.zoneSign == 0:
		s.zoneSign = 1
	}
	if t.isOrdinal() && spec.field != zoneMinutes {
		_, s.rest = cutRune(s.rest)
		_, s.rest = cutRune(s.rest)
	}
	return nil
}

func yearNear2020(n int) int {
	switch {
	case n < 70, n >= 100 && n < 520:
		return n + 2000
	case n < 100:
		return n + 1900
	}
	return n + 1000
}

func (s *scanner) integer(t token, digits int, fixed bool) (n, width int, err error) {
	text := strings.TrimLeft(s.rest, spaces)
	unsigned := text
	if strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-") {
		unsigned = text[1:]
	}
	width = len(text) - len(strings.TrimLeft(unsigned, "0123456789"))
	if fixed {
		width = min(width, digits)
	}
	if fixed && width < digits || strings.Trim(text[:width], "+-") == "" {
		return 0, 0, s.invalid(t)
	}
	parsed, err := strconv.ParseInt(text[:width], 10, 32)
	if err != nil {
		return 0, 0, refusal.Mistake(refusal.DatetimeFieldOverflow, "value for %q in source string is out of range", t.text)
	}
	s.rest = text[width:]
	return int(parsed), width, nil
}

func (s *scanner) readOffset(t token, fixed bool) error {
	sign, rest := cutAny(s.rest, []string{"+", "-"})
	// A separator of the pattern may have taken the minus.
	if sign == "" && s.surplus > 0 && strings.HasSuffix(strings.TrimSuffix(s.text, s.rest), "-") {
		sign = "-"
	}
	s.rest, s.zoneSign = rest, choose(sign == "-", -1, 1)
	err := s.readOffsetPart(zoneHours, t, fixed)
	if rest, more := strings.CutPrefix(s.rest, ":"); err == nil && more && t.keyword == "OF" {
		s.rest = rest
		return s.readOffsetPart(zoneMinutes, t, fixed)
	}
	return err
}

func (s *scanner) readOffsetPart(f field, t token, fixed bool) error {
	n, _, err := s.integer(t, 2, fixed)
	if err != nil {
		return err
	}
	return s.set(f, n, t)
}

func (s *scanner) readName(t token) error {
	spec := namedFields[t.keyword]
	for i, name := range spec.names {
		if spec.short {
			name = name[:3]
		}
		if len(s.rest) >= len(name) && strings.EqualFold(s.rest[:len(name)], name) {
			s.rest, s.twelveHours = s.rest[len(name):], s.twelveHours || spec.field == halfOfDay
			err := s.set(spec.field, choose(spec.field == month, i+1, i), t)
			if spec.field == weekday {
				s.fields[weekday]++ // only now, so that a day said twice conflicts, as in PostgreSQL
			}
			return err
		}
	}
	return s.invalid(t)
}

func (s *scanner) invalid(t token) error {
	return refusal.Mistake(refusal.InvalidDatetimeFormat, `invalid value "%.10s" for %q`, s.rest, t.text)
}
