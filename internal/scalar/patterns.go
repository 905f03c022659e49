package scalar

import (
	"strings"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/pgformat"
	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

var (
	numberPattern = memo(pgformat.ParseNumberPattern)
	timePattern   = memo(func(text string) (pgformat.TimePattern, error) { return pgformat.ParseTimePattern(text), nil })
	location      = memo(abbreviated)
)

// numberToChar takes a number, a pattern and the number's type.
func numberToChar(args []string) (string, error) {
	pattern, err := numberPattern(args[1])
	switch kind, _ := sqltype.FromInternalName(args[2]); {
	case err != nil:
		return "", err
	case kind == sqltype.Float4:
		return pattern.FormatFloat(float64(float32(float(args[0]))), 6), nil
	case kind == sqltype.Float8:
		return pattern.FormatFloat(float(args[0]), 15), nil
	}
	d := decimal(args[0])
	if _, err := wide.WithPrecision(wide.Precision+uint32(pattern.Decimals())).Quantize(d, d, int32(-pattern.Decimals())); err != nil {
		return "", errNumberRange
	}
	d.Negative = d.Sign() < 0
	return pattern.Format(d.Text('f')), nil
}

// timeToChar takes a time or an interval, a pattern, the first one's type and a time zone.
func timeToChar(args []string) (string, error) {
	v, zone, err := parse(args[0], args[2], args[3])
	if err != nil {
		return "", err
	}
	pattern, _ := timePattern(args[1])
	t, finite := v.Time()
	switch {
	case args[1] == "":
		return "", ErrNull
	case v.Type.Kind == sqltype.Interval:
		return pattern.FormatInterval(v.Interval())
	case !finite:
		return "", ErrNull
	case v.Type.Kind != sqltype.Timestamptz:
		return pattern.FormatTime(t.In(noZone)), nil
	}
	place, _ := location(zone)
	return pattern.FormatTime(t.In(place)), nil
}

var noZone = time.FixedZone("", 0)

// abbreviated is a zone's location, in which a fixed offset too has the abbreviation that PostgreSQL shows.
func abbreviated(zone pgvalue.Zone) (*time.Location, error) {
	if named, err := time.LoadLocation(zone.Name()); err == nil {
		return named, nil
	}
	offset, _ := zone.Offset()
	name, _, bracketed := strings.Cut(strings.TrimPrefix(zone.Name(), "<"), ">")
	if !bracketed {
		name = strings.TrimRight(name, "+-:0123456789")
	}
	return time.FixedZone(name, offset), nil
}

func readByPattern(args []string) (pgformat.Time, error) {
	pattern, _ := timePattern(args[1])
	return pattern.Read(args[0])
}

func toDate(args []string) (string, error) {
	read, err := readByPattern(args)
	if err != nil {
		return "", err
	}
	return timeText(sqltype.Date, read.Day)
}

// toTimestamp takes a text, a pattern and a time zone.
func toTimestamp(args []string) (string, error) {
	read, err := readByPattern(args)
	if err != nil {
		return "", err
	}
	if read.HasOffset {
		return timeText(sqltype.Timestamptz, read.Day.Add(read.Clock-read.Offset))
	}
	wall, err := timeText(sqltype.Timestamp, read.Day.Add(read.Clock))
	if err != nil {
		return "", err
	}
	instant, _, err := parse(wall, sqltype.Timestamptz.InternalName(), args[2])
	return instant.Text, err
}
