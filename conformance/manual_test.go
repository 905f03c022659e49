package conformance

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// fenced matches a block of code, and the table that follows it if one does.
var fenced = regexp.MustCompile("(?s)```(sql|yaml)\n(.*?)```\n\n?((?:\\|[^\n]*\n)*)")

func TestTheCatalogManualsExamples(t *testing.T) {
	blocks := fenced.FindAllStringSubmatch(readFile(t, "../docs/catalog.md"), -1)
	d := Dataset{Data: blocks[0][2]}
	var examples [][]string
	for _, block := range blocks[1:] {
		if block[1] == "yaml" {
			d.Catalog += block[2]
		} else {
			examples = append(examples, block)
		}
	}
	if len(examples) == 0 {
		t.Fatal("the manual has no examples")
	}
	client := Mixed.Place(t, d).Serve(t, Options{}).Connect(t)
	for _, example := range examples {
		want := slices.Delete(slices.Collect(strings.Lines(example[3])), 1, 2)
		if answer := client.Ask(t, Protocols[0], Case{SQL: example[2]}); !slices.Equal(tableLines(answer), want) {
			t.Errorf("%s gives %s %q, and the manual says %q", example[2], answer.Message, tableLines(answer), want)
		}
	}
}

func tableLines(answer Answer) []string {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
	lines := []string{line(answer.Names)}
	for _, row := range answer.Rows {
		lines = append(lines, line(tree.Map(row, func(cell *string) string {
			if cell == nil {
				return "NULL"
			}
			return *cell
		})))
	}
	return lines
}

func TestTheSQLManualListsEveryRefusal(t *testing.T) {
	_, table, _ := strings.Cut(readFile(t, "../docs/sql.md"), "## Refusals")
	for _, name := range refusal.Names() {
		row := regexp.MustCompile("`" + string(name) + "`.*" + string(refusal.New(name, "").Code))
		if !row.MatchString(table) {
			t.Errorf("the manual has no row for %s with its SQLSTATE", name)
		}
	}
}
