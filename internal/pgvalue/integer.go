package pgvalue

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

const digitsPattern = `\d(?:_?\d)*`

var (
	decimalInteger  = regexp.MustCompile(`^[-+]?` + digitsPattern + `$`)
	prefixedInteger = regexp.MustCompile(`^[-+]?0(?:x(?:_?[0-9a-f])+|o(?:_?[0-7])+|b(?:_?[01])+)$`)
)

func parseInt(kind sqltype.Kind, text string) (Value, error) {
	word, base := fold(text), 10
	switch {
	case decimalInteger.MatchString(word):
	case prefixedInteger.MatchString(word):
		base = 0
	default:
		return Value{}, invalidSyntax(kind, text)
	}
	n, err := strconv.ParseInt(strings.ReplaceAll(word, "_", ""), base, bitSize(kind))
	if err != nil {
		return Value{}, refusal.Mistake(refusal.NumericValueOutOfRange, `value "%s" is out of range for type %s`, text, kind)
	}
	return Int(kind, n), nil
}

func bitSize(kind sqltype.Kind) int { return 8 * int(sqltype.Of(kind).Size()) }

// appendPadded writes n with leading zeros up to width.
func appendPadded(dst []byte, n uint64, width int) []byte {
	var buf [20]byte
	at := len(buf)
	for n > 0 || len(buf)-at < width {
		at--
		buf[at], n = '0'+byte(n%10), n/10
	}
	return append(dst, buf[at:]...)
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}
