package pgvalue

import (
	"fmt"
	"strconv"

	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

const intervalText = "%d months %d days %d microseconds"

// Interval returns an interval of PostgreSQL's three independent parts.
func Interval(months, days int32, micros int64) Value {
	return Value{Type: sqltype.Of(sqltype.Interval), Text: fmt.Sprintf(intervalText, months, days, micros)}
}

// Interval returns an interval's parts, which are zero for NULL.
func (v Value) Interval() (months, days int32, micros int64) {
	_, _ = fmt.Sscanf(v.Text, intervalText, &months, &days, &micros)
	return months, days, micros
}

// AppendInterval writes an interval as text, in IntervalStyle postgres.
func AppendInterval(dst []byte, months, days int32, micros int64) []byte {
	var previous int32 // the last part written: a positive part after a negative one shows its sign
	for _, part := range [...]struct {
		n    int32
		unit string
	}{{months / 12, " year"}, {months % 12, " mon"}, {days, " day"}} {
		if part.n == 0 {
			continue
		}
		dst = appendPartSign(dst, previous, part.n < 0)
		dst = append(strconv.AppendUint(dst, magnitude(int64(part.n)), 10), part.unit...)
		if part.n != 1 {
			dst = append(dst, 's')
		}
		previous = part.n
	}
	if micros == 0 && previous != 0 {
		return dst
	}
	return appendClock(appendPartSign(dst, previous, micros < 0), magnitude(micros))
}

func appendPartSign(dst []byte, previous int32, negative bool) []byte {
	if previous != 0 {
		dst = append(dst, ' ')
	}
	switch {
	case negative:
		return append(dst, '-')
	case previous < 0:
		return append(dst, '+')
	}
	return dst
}
