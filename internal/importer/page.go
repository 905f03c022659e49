package importer

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// part is something that can be taken out of a draft.
type part struct {
	what   string
	remove func()
}

// page is YAML text that knows which part of the draft each line came from.
type page struct {
	lines []string
	parts []*part
}

// section writes lines at one depth, for one part.
type section struct {
	page  *page
	depth int
	part  *part
}

func (s section) line(text string) {
	s.page.lines = append(s.page.lines, strings.Repeat("  ", s.depth)+text)
	s.page.parts = append(s.page.parts, s.part)
}

func (s section) of(what string, remove func()) section {
	s.part = &part{what, remove}
	return s
}

// open starts a mapping or a list under the key.
func (s section) open(key string) section {
	s.line(scalar(key) + ":")
	s.depth++
	return s
}

func (s section) text(key, value string) {
	if value != "" {
		s.line(scalar(key) + ": " + scalar(value))
	}
}

func (s section) list(key string, values []string) {
	if len(values) > 0 {
		s.line(key + ": " + flowList(values))
	}
}

func (p *page) String() string { return strings.Join(p.lines, "\n") + "\n" }

var (
	plainScalar = regexp.MustCompile(`^[A-Za-z_]([\w .,'"()*/+<>=|-]|::\w)*$`)
	plainItem   = regexp.MustCompile(`^[A-Za-z_][\w.]*$`)
	yamlWord    = regexp.MustCompile(`(?i)^(null|true|false|yes|no|on|off|y|n)$| $`)
)

func scalar(text string) string { return plainIf(plainScalar, text) }

func item(text string) string { return plainIf(plainItem, text) }

// plainIf keeps every value on one line, so that a problem's line names its part. Go's escapes are YAML's too.
func plainIf(safe *regexp.Regexp, text string) string {
	if safe.MatchString(text) && !yamlWord.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

func flowList(values []string) string { return "[" + strings.Join(tree.Map(values, item), ", ") + "]" }

func printable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return unicode.ReplacementChar
}
