package session

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// acceptor checks a parameter's new value, and returns it as SHOW spells it. A value that the proxy
// would not honour is an error.
type acceptor func(Setting) (string, error)

func (s Setting) invalid() *refusal.Error {
	return refusal.Mistake(refusal.InvalidParameterValue, "invalid value for parameter %q: %q", s.Name, s.Value)
}

func (s Setting) unsupported(instead string) error {
	return refusal.New(refusal.SQLNotSupported, "value %q is not supported for parameter %q", s.Value, s.Name).
		WithHint("Use %s.", instead)
}

// only narrows an acceptor to one value.
func only(honoured string, accept acceptor) acceptor {
	return func(s Setting) (string, error) {
		value, err := accept(s)
		if err == nil && value != honoured {
			return "", s.unsupported(honoured)
		}
		return value, err
	}
}

func oneOf(values ...string) acceptor {
	return func(s Setting) (string, error) {
		if value := strings.ToLower(s.Value); slices.Contains(values, value) {
			return value, nil
		}
		return "", s.invalid().WithHint("Available values: %s.", strings.Join(values, ", "))
	}
}

func boolean(s Setting) (string, error) {
	switch on, ok := parseBool(s.Value); {
	case !ok:
		return "", refusal.Mistake(refusal.InvalidParameterValue, "parameter %q requires a Boolean value", s.Name)
	case on:
		return "on", nil
	default:
		return "off", nil
	}
}

func integer(s Setting) (string, error) {
	n, err := strconv.Atoi(strings.TrimSpace(s.Value))
	if err != nil {
		return "", s.invalid()
	}
	return strconv.Itoa(n), nil
}

// exactFloats accepts the values of extra_float_digits that ask for no rounding.
func exactFloats(s Setting) (string, error) {
	digits, err := integer(s)
	if err == nil && !slices.Contains([]string{"1", "2", "3"}, digits) {
		return "", s.unsupported("1, 2 or 3")
	}
	return digits, err
}

type timeUnit struct {
	name string
	size time.Duration
}

var timeUnits = []timeUnit{
	{"d", 24 * time.Hour}, {"h", time.Hour}, {"min", time.Minute}, {"s", time.Second},
	{"ms", time.Millisecond}, {"us", time.Microsecond}, {"", time.Millisecond},
}

// parseDuration reads a number with a unit, milliseconds if none, and rounds it to milliseconds.
func parseDuration(text string) (time.Duration, bool) {
	text = strings.TrimSpace(text)
	number := strings.TrimRightFunc(text, unicode.IsLetter)
	unit := slices.IndexFunc(timeUnits, func(u timeUnit) bool { return u.name == text[len(number):] })
	amount, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || unit < 0 {
		return 0, false
	}
	milliseconds := math.RoundToEven(amount * float64(timeUnits[unit].size) / float64(time.Millisecond))
	return time.Duration(milliseconds) * time.Millisecond, milliseconds >= 0 && milliseconds <= math.MaxInt32
}

func duration(s Setting) (string, error) {
	d, ok := parseDuration(s.Value)
	if !ok {
		return "", s.invalid()
	}
	if d == 0 {
		return "0", nil
	}
	unit := timeUnits[slices.IndexFunc(timeUnits, func(u timeUnit) bool { return d%u.size == 0 })]
	return fmt.Sprintf("%d%s", d/unit.size, unit.name), nil
}

// applicationName cuts and escapes as PostgreSQL does.
func applicationName(s Setting) (string, error) {
	const maxBytes = 63
	var name strings.Builder
	for _, b := range []byte(s.Value[:min(len(s.Value), maxBytes)]) {
		if b < ' ' || b > '~' {
			fmt.Fprintf(&name, `\x%02x`, b)
		} else {
			name.WriteByte(b)
		}
	}
	return name.String(), nil
}

// clientEncoding ignores punctuation, as PostgreSQL does: asyncpg sends 'utf-8' with the quotes.
// SQL_ASCII asks for no conversion, and psql sends it from a terminal in the C locale.
func clientEncoding(s Setting) (string, error) {
	parts := strings.FieldsFunc(s.Value, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	switch strings.ToLower(strings.Join(parts, "")) {
	case "utf8", "unicode":
		return "UTF8", nil
	case "sqlascii":
		return "SQL_ASCII", nil
	default:
		return "", s.unsupported("UTF8")
	}
}

func isoDateStyle(s Setting) (string, error) {
	const honoured = "ISO, MDY"
	for _, word := range listItems(s.Value) {
		if !slices.Contains([]string{"iso", "mdy", "us", "noneuro", "noneuropean", "default"}, strings.ToLower(word)) {
			return "", s.unsupported(honoured)
		}
	}
	return honoured, nil
}

func pathWithPublic(s Setting) (string, error) {
	isPublic := func(schema string) bool { return schema == `"public"` || strings.EqualFold(schema, "public") }
	if !slices.ContainsFunc(listItems(s.Value), isPublic) {
		return "", s.unsupported("a path that holds public, the schema of every view")
	}
	return s.Value, nil
}

func listItems(list string) []string {
	items := strings.Split(list, ",")
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return items
}

func zoneName(s Setting) (string, error) {
	zone, err := pgvalue.ParseZone(s.Value)
	if err != nil {
		return "", s.invalid()
	}
	return zone.Name(), nil
}

// sameIdentity accepts only SET ROLE NONE, which changes nothing.
func sameIdentity(s Setting) (string, error) {
	if s.Name == role && s.Value == "none" {
		return s.Value, nil
	}
	return "", refusal.New(refusal.StatementNotAllowed, "%s cannot be set", s.Name).
		WithHint("Identity comes from the token. Connect again with another.")
}
