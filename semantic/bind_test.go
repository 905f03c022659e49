package semantic_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

const conformanceData = "../conformance/testdata"

func conformanceShop(t testing.TB) *semantic.Bundle {
	bundle, err := semantic.Load(conformanceData+"/shop/catalog.yaml", []string{"sales", "crm", "parts"})
	if err != nil {
		t.Fatal(err)
	}
	return bundle
}

// conformanceCases returns the text of each case, whose marks are comments to the parser.
func conformanceCases(t testing.TB, dataset string) (cases []string) {
	paths, _ := filepath.Glob(filepath.Join(conformanceData, dataset, "cases", "*.sql"))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range strings.Split(string(text), "-- case:")[1:] {
			asked, _, _ := strings.Cut("--"+block, "-- means:")
			cases = append(cases, asked)
		}
	}
	return cases
}

// bindText takes text as far as a session does, with NULL for each parameter.
func bindText(bundle *semantic.Bundle, sql string) error {
	zone, _ := pgvalue.ParseZone("Europe/Berlin")
	env := semantic.Env{Clock: pgvalue.Clock{Now: time.Unix(1e9, 0), Zone: zone}, Setting: func(string) (string, bool) { return "", false }}
	statements, err := semantic.Parse(sql)
	for i := 0; err == nil && i < len(statements); i++ {
		var described semantic.Shape
		if described, err = bundle.Describe(statements[i], env, nil); err == nil {
			_, err = bundle.Bind(statements[i], env, tree.Map(described.Params, pgvalue.Null))
		}
	}
	return err
}

func FuzzBind(f *testing.F) {
	bundle := conformanceShop(f)
	for _, sql := range append(conformanceCases(f, "shop"),
		"", ";", "select", "select from sales", "values (default)", "table sales", "select $0", "select $99999999", "select \x00", "select '\xff'",
		"select (select)", "select 1 union select", "select () ", "select row() = row()", "select count() from sales", "select sum(*) over () from sales",
		"select sales from sales", "select * from generate_series()", "select * from current_date", "select * from rows from (f(), g())",
		"select distinct on (revenue) 1 from sales", "select grouping(shop) from sales", "select 1 group by ()", "select array[]", "select (1).*",
		"select 'x'::numeric(a)", "select interval '1' year to month", "select lag() over w window w as (w)", "select 1 limit all offset null",
		"select measure(case when gift then 0 end) from sales", "select sum(case when gift then revenue else units end) from sales",
		"with recursive r as (select * from r) table r", "select sum(1) over (order by null range 1 preceding)", "select U&'\\d800'",
	) {
		f.Add(sql)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		semantic.Redact(sql)
		if err := bindText(bundle, sql); err != nil && refusal.From(err).Code == refusal.InternalError {
			t.Errorf("%q: %v", sql, err)
		}
	})
}

func TestErrorsPointAtTheirPlace(t *testing.T) {
	bundle := conformanceShop(t)
	for marked, hint := range map[string]string{
		"select 'äö', ^revenu from sales":                       "revenue",
		"select 1; select * from ^sale":                         "sales",
		"select shop from sales where ^revenue > 1":             "HAVING MEASURE(revenue)",
		"select ^avg(revenue) from sales":                       "MEASURE(revenue)",
		"select count(*) from sales where state = ^'payd'":      "paid",
		"select count(*) from sales where clerk = ^'Ann'":       "HAVING",
		"select shop, ^area, count(*) from sales group by shop": "",
		"select 'ä' from ^where":                                "",
	} {
		before, after, _ := strings.Cut(marked, "^")
		err := bindText(bundle, before+after)
		if err == nil {
			t.Fatalf("%s: no error", marked)
		}
		if got := refusal.From(err); got.Position != len([]rune(before))+1 || !strings.Contains(got.Hint, hint) {
			t.Errorf("%s: %v at %d with the hint %q, want one with %q", marked, got, got.Position, got.Hint, hint)
		}
	}
}

func TestHintsNameNothingHidden(t *testing.T) {
	bundle := conformanceShop(t)
	for sql, hidden := range map[string]string{"select * from product": "products", "select costs from sales": "cost", "select margins from sales": "margin"} {
		if err := bindText(bundle, sql); err == nil || strings.Contains(refusal.From(err).Hint, hidden) {
			t.Errorf("%s: got %#v, want a refusal that does not name %s", sql, err, hidden)
		}
	}
}

func TestRedaction(t *testing.T) {
	for sql, want := range map[string]string{
		"select a from t where b = 'it''s' and c > -1.5e3 limit 10": "select a from t where b = ? and c > -? limit ?",
		`select E'a\'b', $$x$$, $q$y$q$, B'01', X'ff', 0x1F, 1_000`: "select ?, ?, ?, ?, ?, ?, ?",
		`select U&'\0441', U&'d!0061t' uescape '!', N'x'`:           "select ?, ? uescape ?, N?",
		"select 'two'\n'parts', date '2024-01-01', $1":              "select ?, date ?, $1",
		"select/* secret */a -- secret\n, \"Ünï\"":                  `select a , "Ünï"`,
		"selekt 'secret' from":                                      "selekt ? from",
		"select 'secret, never closed":                              "",
	} {
		if got := semantic.Redact(sql); got != want {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
	statements, err := semantic.Parse("; select 'é';; /* secret */ set x = 'secret' ; select 3")
	got := strings.Join(tree.Map(statements, semantic.Statement.Redacted), "|")
	if want := "select ?|set x = ?|select ?"; err != nil || got != want {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
