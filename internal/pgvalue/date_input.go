package pgvalue

import (
	"regexp"
	"strings"
	"time"
)

// calendarDate is a date as it was written, which may not exist.
type calendarDate struct {
	year, month, day int
	shortYear        bool // written without its century
}

const (
	weekdayPattern = `^(?:(?:sun|mon|tue|wed|thu|fri|sat|(?:sun|mon|tues|wednes|thurs|fri|satur)day),?\s+)?`
	monthPattern   = `(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
)

// dateForms are the spellings that DateStyle "ISO, MDY" reads, with _ for a separator.
var dateForms = func() (forms []*regexp.Regexp) {
	const year, longYear, month, day = `(?P<y>\d+)`, `(?P<y>\d{3,})`, `(?P<m>\d\d?)`, `(?P<d>\d\d?)`
	add := func(form string, separators ...string) {
		for _, separator := range separators {
			forms = append(forms, regexp.MustCompile(weekdayPattern+strings.ReplaceAll(form, "_", separator)+`(?P<rest>\D.*)?$`))
		}
	}
	add(longYear+"_"+month+"_"+day, "-", "/", `\.`)
	add(month+"_"+day+"_"+year, "-", "/", `\.`)
	add(monthPattern+"_"+day+"_"+year, `(?:,\s*|\s+)`, "-", "/")
	add(day+"_"+monthPattern+"_"+year, `(?:,\s*|\s+)`, "-", "/")
	add(longYear+"_"+monthPattern+"_"+day, `\s+`, "-", "/")
	add(`(?P<y>\d\d|\d{4})(?P<m>\d\d)(?P<d>\d\d)`, "")
	return forms
}()

var relativeDays = map[string]int{"yesterday": -1, "today": 0, "tomorrow": 1}

// cutDate reads the date at the start of folded text.
func cutDate(text string, c Clock) (date calendarDate, rest string, ok bool) {
	word, _, _ := strings.Cut(text, " ")
	if days, ok := relativeDays[word]; ok {
		year, month, day := wallClock(c.Now.In(c.Zone.Location())).AddDate(0, 0, days).Date()
		return calendarDate{year: year, month: int(month), day: day}, text[len(word):], true
	}
	for _, form := range dateForms {
		if m := form.FindStringSubmatch(text); m != nil {
			part := func(name string) string { return m[form.SubexpIndex(name)] }
			return calendarDate{atoi(part("y")), monthNumber(part("m")), atoi(part("d")), len(part("y")) <= 2}, part("rest"), true
		}
	}
	return calendarDate{}, "", false
}

func monthNumber(text string) int {
	for month := time.January; month <= time.December; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), text) {
			return int(month)
		}
	}
	return atoi(text)
}

func (d calendarDate) midnight(beforeChrist bool) (time.Time, error) {
	year := d.year
	switch {
	case d.shortYear && !beforeChrist:
		year = 1970 + (year+30)%100
	case year == 0:
		return time.Time{}, errField
	case beforeChrist:
		year = 1 - year
	}
	t := time.Date(year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
	if int(t.Month()) != d.month || t.Day() != d.day {
		return time.Time{}, errField
	}
	return t, nil
}
