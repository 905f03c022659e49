package pgformat

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

var timeWords = vocabulary{
	keywords: append(spellings(`A.D. A.M. AD AM B.C. BC CC DAY DDD DD DY FF1 FF2 FF3 FF4 FF5 FF6 FX HH24 HH12 HH IDDD ID IW
		IYYY IYY IY I J MI MM MONTH MON MS OF P.M. PM Q RM SSSSS SSSS SS TZH TZM TZ US WW W Y,YYY YYYY YYY YY Y`),
		"Day", "Dy", "Month", "Mon", "D", "d"),
	prefixes: spellings("FM TM"),
	suffixes: []string{"TH", "th", "SP"},
}

// TimePattern is a pattern for dates, timestamps and intervals.
type TimePattern []token

// ParseTimePattern accepts any text, since what is not a keyword stands for itself.
func ParseTimePattern(pattern string) TimePattern { return timeWords.split(pattern) }

// ShowsZone reports whether the pattern tells an instant from its wall clock.
func (p TimePattern) ShowsZone() bool {
	return slices.ContainsFunc(p, func(t token) bool { return t.keyword == "OF" || strings.HasPrefix(t.keyword, "TZ") })
}

// Translated reports whether PostgreSQL would follow the server's locale.
func (p TimePattern) Translated() bool {
	return slices.ContainsFunc(p, func(t token) bool { return t.prefix == "TM" })
}

// parts are what a time and an interval have in common. An interval's can be negative.
type parts struct{ year, month, day, dayOfYear, hour, minute, second, micro int }

// FormatTime writes t's wall clock, and the name and offset of its location.
func (p TimePattern) FormatTime(t time.Time) string {
	common := parts{yearOfEra(t.Year()), int(t.Month()), t.Day(), t.YearDay(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond() / 1000}
	var out strings.Builder
	for _, token := range p {
		text, ok := common.format(token)
		if !ok {
			text = calendarField(token, t)
		}
		out.WriteString(text)
	}
	return out.String()
}

// FormatInterval writes an interval's parts.
func (p TimePattern) FormatInterval(months, days int32, micros int64) (string, error) {
	m, d, s := int(months), int(days), int(micros/1e6)
	common := parts{m / 12, m % 12, d, m*30 + d, s / 3600, s / 60 % 60, s % 60, int(micros % 1e6)}
	var out strings.Builder
	for _, token := range p {
		text, ok := common.format(token)
		if !ok {
			return "", refusal.Mistake(refusal.InvalidDatetimeFormat, "invalid format specification for an interval value").
				WithHint("Intervals are not tied to specific calendar dates.")
		}
		out.WriteString(text)
	}
	return out.String(), nil
}

func (p parts) format(t token) (text string, ok bool) {
	switch t.keyword {
	case "":
		return t.text, true
	case "FX":
		return "", true
	case "AM", "PM", "A.M.", "P.M.":
		return t.cased(choose(p.hour%24 >= 12, "P", "A") + t.keyword[1:]), true
	case "HH", "HH12":
		return t.signed(choose(p.hour%12 == 0, 12, p.hour%12), 2, p.hour < 0), true
	case "HH24":
		return t.signed(p.hour, 2, p.hour < 0), true
	case "MI":
		return t.signed(p.minute, 2, p.minute < 0), true
	case "SS":
		return t.signed(p.second, 2, p.second < 0), true
	case "SSSS", "SSSSS":
		return t.number((p.hour*60+p.minute)*60+p.second, 0), true
	case "MS", "US", "FF1", "FF2", "FF3", "FF4", "FF5", "FF6":
		digits := t.decimals()
		return t.ordinal(fmt.Sprintf("%0*d", digits, p.micro/pow10(6-digits))), true
	case "DD":
		return t.number(p.day, 2), true
	case "DDD":
		return t.number(p.dayOfYear, 3), true
	case "MM":
		return t.signed(p.month, 2, p.month < 0), true
	case "YYYY", "YYY", "YY", "Y":
		return t.year(p.year), true
	case "Y,YYY":
		return t.ordinal(fmt.Sprintf("%d,%03d", p.year/1000, p.year%1000)), true
	}
	return "", false
}

var romanMonths = strings.Fields("I II III IV V VI VII VIII IX X XI XII")

func calendarField(t token, at time.Time) string {
	const julianDayOf1970, secondsPerDay = 2440588, 86400
	isoYear, isoWeek := at.ISOWeek()
	isoDay := (int(at.Weekday())+6)%7 + 1
	switch t.keyword {
	case "AD", "BC":
		return t.cased(choose(at.Year() < 1, "BC", "AD"))
	case "A.D.", "B.C.":
		return t.cased(choose(at.Year() < 1, "B.C.", "A.D."))
	case "MONTH", "MON":
		return t.name(at.Month().String(), t.keyword == "MON")
	case "DAY", "DY":
		return t.name(at.Weekday().String(), t.keyword == "DY")
	case "RM":
		return t.cased(fmt.Sprintf("%-*s", t.width(4), romanMonths[at.Month()-1]))
	case "D":
		return t.number(int(at.Weekday())+1, 0)
	case "ID":
		return t.number(isoDay, 0)
	case "IDDD":
		return t.number((isoWeek-1)*7+isoDay, 3)
	case "W":
		return t.number((at.Day()+6)/7, 0)
	case "WW":
		return t.number((at.YearDay()+6)/7, 2)
	case "IW":
		return t.number(isoWeek, 2)
	case "Q":
		return t.number((int(at.Month())+2)/3, 0)
	case "IYYY", "IYY", "IY", "I":
		return t.year(yearOfEra(isoYear))
	case "CC":
		return t.signed(choose(at.Year() < 1, -1, (at.Year()+99)/100), 2, at.Year() < 1)
	case "J":
		return t.number(int(midnight(at.Year(), int(at.Month()), at.Day()).Unix()/secondsPerDay)+julianDayOf1970, 0)
	}
	return zoneField(t, at)
}

func zoneField(t token, at time.Time) string {
	name, offset := at.Zone()
	sign, minutes := choose(offset < 0, "-", "+"), max(offset, -offset)/60
	switch t.keyword {
	case "TZ":
		return choose(t.text == "tz", strings.ToLower(name), name)
	case "TZH":
		return fmt.Sprintf("%s%02d", sign, minutes/60)
	case "TZM":
		return fmt.Sprintf("%02d", minutes%60)
	}
	hours := fmt.Sprintf("%s%0*d", sign, t.width(2), minutes/60)
	if offset%3600 == 0 {
		return hours
	}
	return fmt.Sprintf("%s:%02d", hours, minutes%60)
}

// width is how far a field is padded, which FM turns off.
func (t token) width(usual int) int { return choose(t.prefix == "FM", 0, usual) }

func (t token) number(n, width int) string { return t.ordinal(fmt.Sprintf("%0*d", t.width(width), n)) }

// signed is a number whose sign does not use up its width.
func (t token) signed(n, width int, negative bool) string {
	return t.number(n, choose(negative, width+1, width))
}

func (t token) year(year int) string {
	digits := len(t.keyword)
	return t.signed(choose(digits < 4, year%pow10(digits), year), digits, year < 0 && digits > 1)
}

// decimals is how many digits a fraction of a second has.
func (t token) decimals() int {
	if digit, ok := strings.CutPrefix(t.keyword, "FF"); ok {
		return int(digit[0] - '0')
	}
	return choose(t.keyword == "MS", 3, 6)
}

func (t token) ordinal(digits string) string {
	if !t.isOrdinal() {
		return digits
	}
	ending, last := "th", digits[len(digits)-1]
	if teen := strings.HasSuffix(digits[:len(digits)-1], "1"); !teen && last >= '1' && last <= '3' {
		ending = []string{"st", "nd", "rd"}[last-'1']
	}
	return digits + choose(t.suffix == "TH", strings.ToUpper(ending), ending)
}

func (t token) isOrdinal() bool { return strings.EqualFold(t.suffix, "TH") }

func (t token) name(name string, short bool) string {
	if short {
		return t.cased(name[:3])
	}
	return t.cased(fmt.Sprintf("%-*s", choose(t.prefix == "", len("September"), 0), name))
}

// cased gives a word the case in which its keyword was written.
func (t token) cased(word string) string {
	switch t.text {
	case t.keyword:
		return strings.ToUpper(word)
	case strings.ToLower(t.keyword):
		return strings.ToLower(word)
	}
	return word
}

func yearOfEra(year int) int { return max(year, 1-year) }

func midnight(year, month, day int) time.Time {
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
}

func pow10(n int) int { return [...]int{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6}[n] }

func choose[T any](cond bool, yes, no T) T {
	if cond {
		return yes
	}
	return no
}
