package pgvalue

import (
	_ "embed"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // zones must work on a host that has no database of them

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// Zone is a session's TimeZone. Zones of the same name are equal, and the zero Zone is UTC.
type Zone struct {
	name   string
	rules  *time.Location // nil when the offset never changes
	offset int
}

// UTC is the default zone.
var UTC Zone

// Clock is what the meaning of a date or time literal depends on.
type Clock struct {
	Zone Zone
	Now  time.Time
}

// maxOffset is the largest offset, in seconds, that a timestamp's text can carry.
const maxOffset = 16*3600 - 1

// ParseZone reads a value of the TimeZone setting: an IANA name, hours east of Greenwich, or a POSIX
// offset, which counts west.
func ParseZone(name string) (Zone, error) {
	for _, read := range []func(string) (Zone, bool){namedZone, hoursZone, posixZone} {
		if z, ok := read(name); ok {
			return z, nil
		}
	}
	return UTC, refusal.Mistake(refusal.InvalidParameterValue, `invalid value for parameter "TimeZone": "%s"`, name)
}

// Name is the zone as SHOW gives it.
func (z Zone) Name() string {
	if z == UTC {
		return "UTC"
	}
	return z.name
}

// Location is the zone for package time.
func (z Zone) Location() *time.Location {
	switch {
	case z.rules != nil:
		return z.rules
	case z == UTC:
		return time.UTC
	}
	return time.FixedZone(z.name, z.offset)
}

// Offset is the zone's offset, if it has only ever had one.
func (z Zone) Offset() (secondsEast int, fixed bool) { return z.offset, z.rules == nil }

func (z Zone) offsetAt(unix int64) int {
	if z.rules == nil {
		return z.offset
	}
	_, offset := time.Unix(unix, 0).In(z.rules).Zone()
	return offset
}

// instant is when the zone's clocks show wall. PostgreSQL reads a skipped time by the offset before
// the change and a repeated one by the offset after it; time.Date promises neither.
func (z Zone) instant(wall time.Time) time.Time {
	unix := wall.Unix()
	offset := z.offsetAt(unix + secondsPerDay)
	if z.offsetAt(unix-int64(offset)) != offset {
		offset = z.offsetAt(unix - secondsPerDay)
	}
	return wall.Add(-time.Duration(offset) * time.Second)
}

// Package time can neither list its zones nor match a name in another case.
//
//go:generate sh -c "unzip -Z1 $GOROOT/lib/time/zoneinfo.zip | LC_ALL=C sort > zones.txt"
//go:embed zones.txt
var zoneNames string

// namedZones loads each zone once, which is what makes zones comparable.
var namedZones = sync.OnceValue(func() map[string]func() (Zone, bool) {
	zones := map[string]func() (Zone, bool){}
	for name := range strings.FieldsSeq(zoneNames) {
		zones[strings.ToLower(name)] = sync.OnceValues(func() (Zone, bool) { return loadZone(name) })
	}
	return zones
})

func namedZone(name string) (Zone, bool) {
	if load, ok := namedZones()[strings.ToLower(name)]; ok {
		return load()
	}
	return UTC, false
}

func loadZone(name string) (Zone, bool) {
	rules, err := time.LoadLocation(name)
	if err != nil || rules == time.UTC {
		return UTC, err == nil
	}
	sample := time.Unix(0, 0).In(rules)
	if start, end := sample.ZoneBounds(); start.IsZero() && end.IsZero() {
		_, offset := sample.Zone()
		return Zone{name: name, offset: offset}, true
	}
	return Zone{name: name, rules: rules}, true
}

func hoursZone(text string) (Zone, bool) {
	hours, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(hours) || math.Abs(hours)*3600 > maxOffset {
		return UTC, false
	}
	offset := int(hours * 3600)
	east, west := appendOffset(nil, offset), "-"
	if offset < 0 {
		west = "+"
	}
	return Zone{name: fmt.Sprintf("<%s>%s%s", east, west, east[1:]), offset: offset}, true
}

var posixOffset = regexp.MustCompile(`^(?:[A-Za-z]{0,16}|<[-+:\w]{1,16}>)([-+]?)(\d\d?)(?::([0-5]?\d))?$`)

func posixZone(text string) (Zone, bool) {
	m := posixOffset.FindStringSubmatch(text)
	if m == nil {
		return UTC, false
	}
	west := atoi(m[2])*3600 + atoi(m[3])*60
	return Zone{name: strings.ToUpper(text), offset: -signOf(m[1]) * west}, west <= maxOffset
}

// IsUTC reports whether the zone's wall clock is always UTC's.
func (z Zone) IsUTC() bool {
	offset, fixed := z.Offset()
	return fixed && offset == 0
}

// OffsetInterval is Offset as an interval.
func (z Zone) OffsetInterval() (east Value, fixed bool) {
	offset, fixed := z.Offset()
	return Interval(0, 0, (time.Duration(offset) * time.Second).Microseconds()), fixed
}
