package scalar

import (
	"encoding/hex"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// specifier matches wherever a percent sign does: a position, a flag, a width and a type.
var specifier = regexp.MustCompile(`%(?:%|(?:(\d+)\$)?(-*)(\d*|\*)([sIL])|)`)

// format takes a template, and its values: each in hexadecimal or as NULL, and followed by a comma.
func format(args []string) (result string, err error) {
	values, position := strings.Split(args[1], ","), 0
	result = specifier.ReplaceAllStringFunc(args[0], func(spec string) (text string) {
		m := specifier.FindStringSubmatch(spec)
		if spec == "%%" || err != nil {
			return "%"
		}
		if position++; m[1] != "" {
			position = number(m[1])
		}
		switch {
		case m[4] == "":
			err = refusal.Mistake(refusal.InvalidParameterValue, "unrecognized or unterminated format() type specifier")
		case m[3] == "*" || len(m[3]) > 6:
			err = refusal.New(refusal.SQLNotSupported, "this width is not supported in format()")
		case position < 1 || position >= len(values):
			err = refusal.Mistake(refusal.InvalidParameterValue, "too few arguments for format()")
		default:
			text, err = formatValue(values[position-1], m[4])
			text = padded(text, number(m[3]), m[2] != "")
		}
		return text
	})
	return result, err
}

func formatValue(packed, as string) (string, error) {
	value, err := hex.DecodeString(packed)
	switch isNull := err != nil; {
	case isNull && as == "I":
		return "", refusal.Mistake(refusal.NullValueNotAllowed, "null values cannot be formatted as an SQL identifier")
	case isNull && as == "L":
		return "NULL", nil
	case as == "I":
		return QuoteIdent(string(value)), nil
	case as == "L":
		return quoteLiteral(string(value)), nil
	}
	return string(value), nil
}

func padded(text string, width int, left bool) string {
	padding := strings.Repeat(" ", max(width-utf8.RuneCountInString(text), 0))
	if left {
		return text + padding
	}
	return padding + text
}
