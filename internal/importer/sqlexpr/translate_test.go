package sqlexpr

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
)

// known has the integer n, the fraction f, and a definition that is not an atom.
func known(names []string) (Expr, error) {
	switch name := strings.Join(names, "."); name {
	case "n", "{t}.n":
		return Expr{SQL: "m.n", Atom: true}, nil
	case "f":
		return Expr{SQL: "m.f", Atom: true, Fraction: true}, nil
	case "{gross}":
		return Expr{SQL: "m.n + 1"}, nil
	default:
		return Expr{}, importer.Unfitf("no %s", name)
	}
}

var braces = Language{Template: regexp.MustCompile(`\{\w+\}`)}

func TestTranslate(t *testing.T) {
	for sql, want := range map[string]string{
		`N + "n"`:                              "m.n + m.n",
		"'n' || n -- n\n || 'é' /* f */ || f;": "'n' || m.n || 'é' || m.f",
		"{gross} * 2":                          "(m.n + 1) * 2",
		"{t} . /* f */ n - 1":                  "m.n - 1",
		"extract(year from n)":                 "extract(year from m.n)",
		"n / nullif(f, 0)":                     "m.n / nullif(m.f, 0)",
		"n::numeric / n / n":                   "m.n::numeric / m.n / m.n",
		"1.0 * sum(n) / count(*)":              "1.0 * sum(m.n) / count(*)",
	} {
		if got, err := braces.Translate(sql, known); err != nil || got.SQL != want {
			t.Errorf("%q: got %q and %v, want %q", sql, got.SQL, err, want)
		}
	}
}

func TestUnfit(t *testing.T) {
	for sql, want := range map[string]string{
		"":                               "not a single expression",
		"n, f":                           "not a single expression",
		"n as f":                         "not a single expression",
		"n from secrets":                 "not a single expression",
		"n union select f":               "not a single expression",
		"n; drop table m":                "not a single expression",
		"n) + (f":                        "not PostgreSQL's",
		"n\x00 + f":                      "not PostgreSQL's",
		"(select max(n) from other)":     "subquery",
		"sum(n) over ()":                 "window",
		"'{gross}'":                      "inside a string",
		"other":                          "no other",
		"n / 2":                          "two integers",
		"count(f) / 3000000000":          "two integers",
		"f::int / n":                     "two integers",
		"nullif(n, f) / n":               "two integers",
		"case when f > 0 then 1 end / n": "two integers",
	} {
		if got, err := braces.Translate(sql, known); !importer.IsUnfit(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q and %v, want %q", sql, got.SQL, err, want)
		}
	}
}

func TestTableName(t *testing.T) {
	for sql, want := range map[string][]string{
		`Sales."Order.Lines"`:             {"sales", "Order.Lines"},
		"select * from db.sales.orders o": {"db", "sales", "orders"},
		"select id from orders":           nil,
		"select distinct * from orders":   nil,
		"select * from only orders":       nil,
		"orders where paid":               nil,
		"orders o (b, a)":                 nil,
		"orders, customers":               nil,
	} {
		if got, err := TableName(sql); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%q: got %q and %v, want %q", sql, got, err, want)
		}
	}
}
