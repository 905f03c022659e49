package pgvalue

import (
	"bytes"
	"math"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// Outside the wire, dates are days and timestamps are microseconds since 1970, as in Arrow. These
// values and their negations stand for the infinities, as in DuckDB.
const (
	InfiniteDate      = math.MaxInt32
	InfiniteTimestamp = math.MaxInt64
)

const (
	secondsPerDay   = 86400
	microsPerSecond = 1_000_000
	microsPerMinute = 60 * microsPerSecond
	microsPerHour   = 60 * microsPerMinute
	microsPerDay    = 24 * microsPerHour

	// The wire counts from 2000.
	wireEpochDays   = 10957
	wireEpochMicros = wireEpochDays * microsPerDay
)

// Date returns the date that is days after 1970-01-01.
func Date(days int32) Value {
	return Value{Type: sqltype.Of(sqltype.Date), Text: string(AppendDate(nil, days))}
}

// Timestamp returns the timestamp, with or without time zone, that is micros after 1970-01-01.
func Timestamp(kind sqltype.Kind, micros int64) Value {
	return Value{Type: sqltype.Of(kind), Text: string(AppendTimestamp(nil, kind, micros, UTC))}
}

// Time returns a date or timestamp with t's wall clock, or a timestamptz with its instant.
func Time(kind sqltype.Kind, t time.Time) Value {
	if kind != sqltype.Timestamptz {
		t = wallClock(t)
	}
	if kind == sqltype.Date {
		return Date(daysOf(t))
	}
	return Timestamp(kind, t.UnixMicro())
}

// Time returns a date or timestamp in UTC. It is false for NULL and the infinities.
func (v Value) Time() (time.Time, bool) {
	if v.Null || v.Type.Array || !v.Type.Kind.IsTime() {
		return time.Time{}, false
	}
	t, err := readTime(v.Type.Kind, v.Text, Clock{})
	return t, err == nil
}

// wallClock returns the time in UTC that reads as t does.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

func daysOf(t time.Time) int32 { return int32(t.Truncate(24*time.Hour).Unix() / secondsPerDay) }

// AppendDate writes a date as text.
func AppendDate(dst []byte, days int32) []byte {
	if days == InfiniteDate || days == -InfiniteDate {
		return appendInfinity(dst, days < 0)
	}
	dst, era := appendDay(dst, time.Unix(int64(days)*secondsPerDay, 0).UTC())
	return append(dst, era...)
}

// AppendTimestamp writes a timestamp as text. Only a timestamptz depends on the zone.
func AppendTimestamp(dst []byte, kind sqltype.Kind, micros int64, z Zone) []byte {
	if micros == InfiniteTimestamp || micros == -InfiniteTimestamp {
		return appendInfinity(dst, micros < 0)
	}
	t, offset := time.UnixMicro(micros).UTC(), 0
	if kind == sqltype.Timestamptz {
		offset = z.offsetAt(t.Unix())
		t = t.Add(time.Duration(offset) * time.Second)
	}
	dst, era := appendDay(dst, t)
	hour, minute, second := t.Clock()
	dst = appendClock(append(dst, ' '), uint64((hour*60+minute)*60+second)*microsPerSecond+uint64(t.Nanosecond()/1000))
	if kind == sqltype.Timestamptz {
		dst = appendOffset(dst, offset)
	}
	return append(dst, era...)
}

func appendInfinity(dst []byte, negative bool) []byte {
	if negative {
		dst = append(dst, '-')
	}
	return append(dst, "infinity"...)
}

// appendDay writes t's date, and returns the era, which ends the whole value.
func appendDay(dst []byte, t time.Time) (_ []byte, era string) {
	year, month, day := t.Date()
	if year < 1 {
		year, era = 1-year, " BC"
	}
	dst = appendPadded(dst, uint64(year), 4)
	return appendPair(appendPair(dst, '-', int(month)), '-', day), era
}

func appendClock(dst []byte, micros uint64) []byte {
	dst = appendPadded(dst, micros/microsPerHour, 2)
	dst = appendPair(dst, ':', int(micros/microsPerMinute%60))
	dst = appendPair(dst, ':', int(micros/microsPerSecond%60))
	if fraction := micros % microsPerSecond; fraction > 0 {
		dst = bytes.TrimRight(appendPadded(append(dst, '.'), fraction, 6), "0")
	}
	return dst
}

func appendOffset(dst []byte, seconds int) []byte {
	sign := byte('+')
	if seconds < 0 {
		sign, seconds = '-', -seconds
	}
	dst = appendPair(dst, sign, seconds/3600)
	if seconds%3600 != 0 {
		dst = appendPair(dst, ':', seconds/60%60)
	}
	if seconds%60 != 0 {
		dst = appendPair(dst, ':', seconds%60)
	}
	return dst
}

func appendPair(dst []byte, separator byte, n int) []byte {
	return append(dst, separator, '0'+byte(n/10), '0'+byte(n%10))
}

var errTimestampRange = refusal.Mistake(refusal.DatetimeFieldOverflow, "timestamp out of range")

// DateFromWire converts a binary date's number to days since 1970.
func DateFromWire(wire int32) (int32, error) {
	return fromWire(wire, wireEpochDays, InfiniteDate)
}

// TimestampFromWire converts a binary timestamp's number to microseconds since 1970.
func TimestampFromWire(wire int64) (int64, error) {
	return fromWire(wire, wireEpochMicros, InfiniteTimestamp)
}

// DateToWire is the inverse of DateFromWire.
func DateToWire(days int32) int32 { return toWire(days, wireEpochDays, InfiniteDate) }

// TimestampToWire is the inverse of TimestampFromWire.
func TimestampToWire(micros int64) int64 { return toWire(micros, wireEpochMicros, InfiniteTimestamp) }

func fromWire[N int32 | int64](wire, epoch, infinite N) (N, error) {
	switch {
	case wire == -infinite-1:
		return -infinite, nil
	case wire < infinite-epoch:
		return wire + epoch, nil
	case wire == infinite:
		return infinite, nil
	}
	return 0, errTimestampRange
}

func toWire[N int32 | int64](n, epoch, infinite N) N {
	switch {
	case n == infinite:
		return infinite
	case n < -infinite+epoch:
		return -infinite - 1
	}
	return n - epoch
}
