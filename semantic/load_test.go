package semantic_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// loadFiles loads a folder of 0.yaml, 1.yaml and so on.
func loadFiles(t testing.TB, texts ...string) (*semantic.Bundle, error) {
	return semantic.Load(writeFiles(t, texts...), []string{"db", "other"})
}

func writeFiles(t testing.TB, texts ...string) string {
	folder := t.TempDir()
	for i, text := range texts {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".yaml")), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// A comment is a problem on its line: words of the message, a bar, and words of the fix.
var faultyFiles = []string{`
models:
  sale:
    source: db
    table: sale
    colour: red                                     # unknown key | Remove it
    key: ident                                      # no column "ident" | id
    columns:
      id: bigint
      shop_id: bigint
      amount: numeric(9,2)
      day: date
      note: text
      blob: bytea                                   # cannot have type | use smallint
  shop: {source: bd, table: shop, key: id, columns: {id: bigint, name: text}}  # no source "bd" | db
  city: {source: db, table: a.b.c.d, key: id, columns: {id: bigint}}           # not a table's name | one to three
  island: {source: db, columns: {id: bigint}}       # has no table | table:
relationships:
  - {from: sale.shop_id, to: shop.id}
  - {from: sale.note, to: shop.name}                # does not end at the key | swap
  - {from: sale.day, to: city.id}                   # operator does not exist | comparable
  - {from: sale.id, to: sale.id}                    # related to itself | second model
  - {from: [sale.id, sale.day], to: city.id}        # do not pair up | two lists
`, `
models:
  shop: {source: db, table: shop, columns: {id: bigint}}   # also defined at | rename
views:
  empty: {model: sale}                              # has no columns | dimensions
  lost: {model: sails}                              # no model "sails" | sale
  sales:
    model: sale
    time: note                                      # is a text | date or a timestamp
    where: sale.amount                              # must be type boolean | expression
    audience: []                                    # audience is empty | at least one
    dimensions:
      note: {expr: sale.note, filter: closed}       # cannot be "closed" | filter: open
      bare: {expr: note}                            # not a model's column | MODEL.COLUMN
      far: {expr: island.id}                        # no many-to-one path | relationship
      tied: {expr: shop.name}                       # two equally short paths | separate models
      listed: {expr: sale.id, allowed_values: [1, x]}   # invalid input | bigint
      smuggled: {expr: sale.id from secrets}        # not a single expression | expression
      nested: {expr: (select 1)}                    # subquery | without it
      unsafe: {expr: pg_read_file(sale.note)}       # not allowed | allow-list
      summed: {expr: sum(sale.id)}                  # aggregate functions are not allowed | expression
      mine: {expr: current_user}                    # value of the session | without it
      other: {expr: sale.day, per_model: {city: city.id}}  # not a fact | model of one
      total: {expr: sale.id}                        # both a dimension and a metric | rename
    metrics:
      total: {expr: sum(sale.amount)}
      raw: {expr: sale.amount}                      # outside any aggregate | inside sum
      constant: {expr: 1 + 1}                       # aggregates nothing | use sum
      mixed: {expr: sum(sale.amount * city.id)}     # reads both model | FILTER
      ratio: {expr: total / count(*)}               # zero denominator | yields_null
      needless: {expr: total, zero_denominator: fails}     # does not divide | remove
      unsure: {expr: 1 / total, zero_denominator: maybe}   # cannot be "maybe" | yields_null
      typo: {expr: totl * 2}                        # no metric "totl" | total
      built_on_a_fault: {expr: typo + 1}
      circle: {expr: circle + total}                # builds on itself | cycle
  anchored:
    model: sale
    metrics:
      total:
        expr: sum(sale.amount)
        anchors:
          - {value: "1,000"}                        # invalid input | thousands
          - {where: nothing = 1, value: "1"}        # does not exist | total
`}

func TestEveryProblemHasItsFileLineAndFix(t *testing.T) {
	_, err := loadFiles(t, faultyFiles...)
	problems, _ := errors.AsType[yamlfile.Problems](err)
	for file, text := range faultyFiles {
		for i, line := range strings.Split(text, "\n") {
			_, comment, faulty := strings.Cut(line, "# ")
			message, fix, _ := strings.Cut(comment, " | ")
			here := slices.DeleteFunc(slices.Clone(problems), func(p yamlfile.Problem) bool {
				return filepath.Base(p.File) != fmt.Sprint(file, ".yaml") || p.Line != i+1
			})
			matches := len(here) == 1 && strings.Contains(here[0].Message, message) && strings.Contains(here[0].Fix, fix)
			if faulty && !matches || !faulty && len(here) > 0 {
				t.Errorf("%s\n\tgot %q", line, []yamlfile.Problem(here))
			}
		}
	}
}

const (
	digestModels = `
models:
  sale: {source: db, table: sale, columns: {shop_id: bigint, other_id: bigint, amount: "numeric(9,2)", day: date, state: text}}
  shop: {source: db, table: shop, key: id, columns: {id: bigint, name: text}}
relationships: [{from: sale.shop_id, to: shop.id}]
`
	digestViews = `
views:
  sales:
    model: sale
    time: day
    where: sale.state <> 'void'
    audience: [a, b]
    dimensions:
      day: {expr: sale.day}
      state: {expr: sale.state, allowed_values: [open, paid]}
      shop: {expr: shop.name, filter: open, description: Where.}
    metrics:
      total: {expr: sum(sale.amount), anchors: [{where: "day > '2024-01-01'", value: "1.50"}]}
      mean: {expr: total / count(*), zero_denominator: fails}
`
)

func digestOf(t *testing.T, texts ...string) string {
	t.Helper()
	bundle, err := loadFiles(t, texts...)
	if err != nil {
		t.Fatal(err)
	}
	return bundle.Digest()
}

// editedDigest replaces what is before the arrow by what is after it.
func editedDigest(t *testing.T, edit string) string {
	t.Helper()
	old, replacement, _ := strings.Cut(edit, " → ")
	if !strings.Contains(digestModels+digestViews, old) {
		t.Fatalf("the catalog has no %q", old)
	}
	return digestOf(t, strings.Replace(digestModels+digestViews, old, replacement, 1))
}

func TestLayoutDoesNotMoveTheDigest(t *testing.T) {
	want := digestOf(t, digestModels+digestViews)
	if digestOf(t, digestViews, digestModels) != want {
		t.Error("splitting the file moved the digest")
	}
	for _, edit := range []string{
		"views: → # A comment.\nviews:", "sum(sale.amount) → SUM( (Sale.amount) /* all */ )", "<> → !=", "[a, b] → [b, a]", "[open, paid] → ['paid', open]",
		"key: id → key: [id]", "numeric(9,2) → decimal(9, 2)", "id: bigint, name: text → name: text, id: int8", "day > → day>",
		"{expr: sale.day} → \n        expr: \"sale.day\"",
	} {
		if editedDigest(t, edit) != want {
			t.Errorf("%s moved the digest", edit)
		}
	}
}

func TestMeaningMovesTheDigest(t *testing.T) {
	seen := map[string]string{digestOf(t, digestModels+digestViews): "no edit"}
	for _, edit := range []string{
		"source: db → source: other", "table: sale → table: old.sale", "numeric(9,2) → numeric(9,3)", "from: sale.shop_id → from: sale.other_id",
		"sales: → orders:", "    time: day\n → ", "'void' → 'Void'", "[a, b] → [a]", "[a, b] → ['a b']", "[open, paid] → [open]", "filter: open, → ",
		"Where. → There.", "sum(sale.amount) → sum(distinct sale.amount)", "count(*) → count(sale.day)", "fails → yields_null", "fails → fails, hidden: true",
		"fails → fails, audience: c", "1.50 → 1.51", "2024 → 2025", "total / count(*) → count(*) / total",
		"      day: {expr: sale.day}\n → " + "      first: {expr: sale.day}\n      day: {expr: sale.day}\n",
	} {
		digest := editedDigest(t, edit)
		if other, taken := seen[digest]; taken {
			t.Errorf("%q has the digest of %q", edit, other)
		}
		seen[digest] = edit
	}
}

// largeCatalog has 500 views of 10 metrics each, over as many models.
func largeCatalog() string {
	var models, views strings.Builder
	for v := range 500 {
		fmt.Fprintf(&models, "  m%d: {source: db, table: t%[1]d, columns: {day: date, kind: text, amount: bigint}}\n", v)
		fmt.Fprintf(&views, "  v%d:\n    model: m%[1]d\n    time: day\n    dimensions: {day: {expr: m%[1]d.day}, kind: {expr: m%[1]d.kind}}\n    metrics:\n", v)
		for m := range 5 {
			fmt.Fprintf(&views, "      sum%d: {expr: \"sum(m%d.amount) filter (where m%[2]d.kind = 'k%[1]d')\"}\n", m, v)
			fmt.Fprintf(&views, "      mean%d: {expr: sum%[1]d / count(*), zero_denominator: yields_null}\n", m)
		}
	}
	return "models:\n" + models.String() + "views:\n" + views.String()
}

func BenchmarkLargeCatalog(b *testing.B) {
	folder := writeFiles(b, largeCatalog())
	load := func(b *testing.B) *semantic.Bundle {
		bundle, err := semantic.Load(folder, []string{"db"})
		if err != nil {
			b.Fatal(err)
		}
		return bundle
	}
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			load(b)
		}
	})
	b.Run("bind", func(b *testing.B) {
		bundle := load(b)
		for b.Loop() {
			if err := bindText(bundle, "select kind, sum(sum1), avg(mean4) from v499 where day >= '2024-01-01' group by 1"); err != nil {
				b.Fatal(err)
			}
		}
	})
}
