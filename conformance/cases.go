// Package conformance is one suite of cases that every source, placement and protocol must pass.
//
// A Dataset is tables, a catalog over them, and reference views that give its metrics their meaning in
// plain PostgreSQL. A Placement spreads the tables over sources. A Case is a statement, whose answer
// from the proxy must be the one that PostgreSQL gave over the reference views.
package conformance

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Case is a statement and what is expected of it. docs/testing.md describes its text form.
type Case struct {
	Name     string
	SQL      string
	Means    string    // for the reference, where SQL would mean something else there
	Refused  string    // a refusal's name, or PostgreSQL's SQLSTATE
	Ordered  bool      // the order of the rows counts
	Any      int       // where not 0, any so many of the reference's rows will do
	TimeZone string    // of the session; empty for UTC
	Params   []*string // as text
	Groups   []string  // of the caller
	Withheld string    // a value that no source may be sent
	Golden   bool      // its plan is pinned
}

var marks = map[string]func(c *Case, value string) error{
	"means":    func(c *Case, value string) error { c.Means = value; return nil },
	"refused":  func(c *Case, value string) error { c.Refused = value; return nil },
	"ordered":  func(c *Case, _ string) error { c.Ordered = true; return nil },
	"any":      func(c *Case, value string) (err error) { c.Any, err = strconv.Atoi(value); return err },
	"timezone": func(c *Case, value string) error { c.TimeZone = value; return nil },
	"params":   func(c *Case, value string) error { return json.Unmarshal([]byte(value), &c.Params) },
	"groups":   func(c *Case, value string) error { c.Groups = strings.Fields(value); return nil },
	"withheld": func(c *Case, value string) error { c.Withheld = value; return nil },
	"golden":   func(c *Case, _ string) error { c.Golden = true; return nil },
}

const caseStart = "-- case: "

// blocks cuts a file of cases, or of their answers, at each case's name. What comes before the first is a comment.
func blocks(text string) []string { return strings.Split("\n"+text, "\n"+caseStart)[1:] }

// ParseCases reads a file of cases.
func ParseCases(text string) ([]Case, error) {
	var cases []Case
	seen := map[string]bool{}
	for _, block := range blocks(text) {
		c, err := parseCase(block)
		if err != nil {
			return nil, fmt.Errorf("case %s: %w", c.Name, err)
		}
		if seen[c.Name] {
			return nil, fmt.Errorf("two cases are named %s", c.Name)
		}
		cases, seen[c.Name] = append(cases, c), true
	}
	return cases, nil
}

func parseCase(block string) (Case, error) {
	title, body, _ := strings.Cut(block, "\n")
	name, _, _ := strings.Cut(title, ":")
	c, mark, texts := Case{Name: name}, "", map[string]string{}
	for line := range strings.Lines(body) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "-- ")
		if key, value, _ := strings.Cut(comment, ":"); isComment && marks[key] != nil {
			mark, line = key, value+"\n"
		}
		texts[mark] += line
	}
	c.SQL = strings.TrimSpace(texts[""])
	delete(texts, "")
	for mark, text := range texts {
		if err := marks[mark](&c, strings.TrimSpace(text)); err != nil {
			return c, fmt.Errorf("%s: %w", mark, err)
		}
	}
	return c, nil
}

// HasReference reports whether PostgreSQL can say what is right. It cannot for the proxy's own refusals.
func (c Case) HasReference() bool { return !strings.Contains(c.Refused, "_") }
