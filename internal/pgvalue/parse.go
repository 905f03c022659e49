package pgvalue

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// Parse is PostgreSQL's input function for t. It rejects some rare spellings rather than risk reading
// one differently. A numeric takes the precision and scale of the text, not of t.
func Parse(t sqltype.Type, text string, c Clock) (Value, error) {
	if err := CheckText([]byte(text)); err != nil {
		return Value{}, err
	}
	if t.Array {
		return parseArray(t.Element(), text, c)
	}
	if t.Face != sqltype.Plain {
		return parseFace(t.Face, text)
	}
	switch t.Kind {
	case sqltype.Bool:
		return parseBool(text)
	case sqltype.Int2, sqltype.Int4, sqltype.Int8:
		return parseInt(t.Kind, text)
	case sqltype.Numeric:
		return parseNumeric(text)
	case sqltype.Float4, sqltype.Float8:
		return parseFloat(t.Kind, text)
	case sqltype.UUID:
		return parseUUID(text)
	case sqltype.Date, sqltype.Timestamp, sqltype.Timestamptz:
		return parseTime(t.Kind, text, c)
	case sqltype.Interval:
		return parseInterval(text)
	case sqltype.Unknown, sqltype.Varchar, sqltype.Text:
	}
	return Value{Type: t, Text: text}, nil
}

// CheckText rejects what PostgreSQL's text cannot hold: NUL, and anything but UTF-8.
func CheckText(text []byte) error {
	if utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 {
		return nil
	}
	for {
		r, size := utf8.DecodeRune(text)
		if r == 0 || (r == utf8.RuneError && size == 1) {
			return refusal.Mistake(refusal.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8": 0x%02x`, text[0])
		}
		text = text[size:]
	}
}

func parseBool(text string) (Value, error) {
	word := fold(text)
	begins := func(whole string) bool { return word != "" && strings.HasPrefix(whole, word) }
	switch {
	case begins("true"), begins("yes"), word == "on", word == "1":
		return Bool(true), nil
	case begins("false"), begins("no"), word == "of", word == "off", word == "0":
		return Bool(false), nil
	}
	return Value{}, invalidSyntax(sqltype.Bool, text)
}

func invalidSyntax(kind sqltype.Kind, text string) error {
	code, name := refusal.InvalidTextRepresentation, kind.String()
	if kind.IsTime() || kind == sqltype.Interval {
		code, name = refusal.InvalidDatetimeFormat, strings.TrimSuffix(name, " without time zone")
	}
	return refusal.Mistake(code, `invalid input syntax for type %s: "%s"`, name, text)
}

// spaces are the characters that PostgreSQL's input functions skip.
const spaces = " \t\n\v\f\r"

// fold trims text and lowers its ASCII letters. Unicode's rules would turn other letters into them.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, strings.Trim(text, spaces))
}

// atoi reads digits that a pattern has matched. No digits are 0, and too many are the largest int32.
func atoi(digits string) int {
	n, _ := strconv.ParseInt(digits, 10, 32)
	return int(n)
}

func signOf(sign string) int {
	if sign == "-" {
		return -1
	}
	return 1
}
