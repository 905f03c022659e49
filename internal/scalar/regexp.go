package scalar

import (
	"iter"
	"strconv"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/pgregexp"
	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

type flagged struct{ pattern, flags string }

var compiled = memo(func(f flagged) (*pgregexp.Regexp, error) { return pgregexp.Compile(f.pattern, f.flags) })

// search is a pattern at work on a text. It keeps its first error, and then finds nothing.
type search struct {
	text    string
	pattern *pgregexp.Regexp
	err     error
}

func newSearch(text, pattern, flags string) *search {
	s := &search{text: text}
	if strings.Contains(flags, "g") {
		s.err = refusal.Mistake(refusal.InvalidParameterValue, `this function does not support the "global" option`)
	} else {
		s.pattern, s.err = compiled(flagged{pattern, flags})
	}
	return s
}

func (s *search) parameter(name, arg string, least int) int {
	if number(arg) < least {
		s.err = refusal.Mistake(refusal.InvalidParameterValue, "invalid value for parameter %q: %s", name, arg)
	}
	return number(arg)
}

// matches numbers the matches from 1. The start counts characters, also from 1.
func (s *search) matches(start int) iter.Seq2[int, pgregexp.Span] {
	return func(yield func(int, pgregexp.Span) bool) {
		if s.err != nil {
			return
		}
		n := 0
		for match := range s.pattern.All(s.text, byteOf(s.text, start)) {
			if n++; !yield(n, match) {
				return
			}
		}
	}
}

// byteOf is past the end of the text where the position is.
func byteOf(text string, position int) int {
	for at := range text {
		if position--; position == 0 {
			return at
		}
	}
	return len(text) + position - 1
}

// group returns a group of the nth match. A pattern with no groups is its own first.
func (s *search) group(start, nth, group int) (string, error) {
	for n, match := range s.matches(start) {
		if n < nth {
			continue
		}
		if group > max(s.pattern.GroupCount(), 1) {
			break
		}
		if group > 0 && s.pattern.GroupCount() > 0 {
			match = s.pattern.Groups(s.text, match)[group]
		}
		if match.Start < 0 {
			break
		}
		return s.text[match.Start:match.End], nil
	}
	if s.err != nil {
		return "", s.err
	}
	return "", ErrNull
}

// RegexpGroups gives the groups of the first match, or the match itself if the pattern has
// none. It is nil if nothing matches.
func RegexpGroups(text, pattern, flags string) (groups []pgvalue.Value, err error) {
	s := newSearch(text, pattern, flags)
	for _, match := range s.matches(1) {
		spans := s.pattern.Groups(text, match)
		for _, span := range spans[min(len(spans)-1, 1):] {
			group := pgvalue.Null(textType)
			if span.Start >= 0 {
				group = pgvalue.Text(text[span.Start:span.End])
			}
			groups = append(groups, group)
		}
		break
	}
	return groups, s.err
}

func regexpMatch(args []string) (string, error) {
	groups, err := RegexpGroups(args[0], args[1], args[2])
	if err == nil && groups == nil {
		err = ErrNull
	}
	return pgvalue.Array(textType, groups).Text, err
}

// regexpLike takes a text, a pattern and flags.
func regexpLike(args []string) (string, error) {
	s := newSearch(args[0], args[1], args[2])
	return strconv.FormatBool(s.err == nil && s.pattern.Matches(s.text)), s.err
}

// regexpCount takes a text, a pattern, a start and flags.
func regexpCount(args []string) (string, error) {
	s, count := newSearch(args[0], args[1], args[3]), 0
	for n := range s.matches(s.parameter("start", args[2], 1)) {
		count = n
	}
	return strconv.Itoa(count), s.err
}

// regexpSubstr takes a text, a pattern, a start, the number of a match, flags and the number of a group.
func regexpSubstr(args []string) (string, error) {
	s := newSearch(args[0], args[1], args[4])
	return s.group(s.parameter("start", args[2], 1), s.parameter("n", args[3], 1), s.parameter("subexpr", args[5], 0))
}

func regexpPart(args []string) (string, error) { return newSearch(args[0], args[1], "").group(1, 1, 1) }

// regexpReplace takes a text, a pattern, a replacement, a start, the number of a match or 0 for all, and flags.
func regexpReplace(args []string) (string, error) {
	s := newSearch(args[0], args[1], strings.ReplaceAll(args[5], "g", ""))
	nth, copied := s.parameter("n", args[4], 0), 0
	var out strings.Builder
	for n, match := range s.matches(s.parameter("start", args[3], 1)) {
		if n < nth {
			continue
		}
		out.WriteString(s.text[copied:match.Start])
		s.substitute(&out, args[2], match)
		if copied = match.End; n == nth {
			break
		}
	}
	return out.String() + s.text[copied:], s.err
}

// substitute writes a replacement, in which \1 to \9 are groups, \& is the match and \\ is a backslash.
func (s *search) substitute(out *strings.Builder, replacement string, match pgregexp.Span) {
	var groups []pgregexp.Span
	for i := 0; i < len(replacement); i++ {
		if replacement[i] != '\\' || i+1 == len(replacement) || !strings.Contains(`\&123456789`, replacement[i+1:i+2]) {
			out.WriteByte(replacement[i])
			continue
		}
		i++
		switch c := replacement[i]; {
		case c == '\\':
			out.WriteByte(c)
		case c == '&':
			out.WriteString(s.text[match.Start:match.End])
		case int(c-'0') <= s.pattern.GroupCount():
			if groups == nil {
				groups = s.pattern.Groups(s.text, match)
			}
			if group := groups[c-'0']; group.Start >= 0 {
				out.WriteString(s.text[group.Start:group.End])
			}
		}
	}
}

var fromSimilar = memo(func(args [2]string) (string, error) { return pgregexp.FromSimilar(args[0], args[1]) })

func similarToEscape(args []string) (string, error) { return fromSimilar([2]string(args)) }
