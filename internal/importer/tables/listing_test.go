package tables_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	_ "github.com/duckdb/duckdb-go/v2"

	"github.com/sutura-proxy/sutura-proxy/combine"
	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/importertest"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/tables"
	"github.com/sutura-proxy/sutura-proxy/internal/proxy"
)

func TestMain(m *testing.M) {
	combine.ServeIfWorker()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, catalog string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(strings.Join(strings.Fields(catalog), " "), want) {
			t.Errorf("%q is not in:\n%s", want, catalog)
		}
	}
}

func TestAPostgresDatabaseAnswersWithNoEdit(t *testing.T) {
	script, err := os.ReadFile("testdata/awkward.sql")
	must(t, err)
	lab := importertest.NewLab(t, string(script))
	served := lab.Serve(t, tables.Listing{})
	const long = "a_name_that_takes_up_every_one_of_the_sixty_three_bytes_allowed"
	for name, c := range map[string]struct{ question, reference string }{
		"two keys to one table": {
			"select customer_name, payer_name, total_amount from sales",
			"select c.name, p.name, sum(amount) from sales left join customers c on c.id = customer_id left join customers p on p.id = payer_id group by 1, 2",
		},
		"a diamond": {
			"select customer_city_name, store_city_name, row_count from sales",
			`select a.name, b.name, count(*) from sales left join customers c on c.id = customer_id left join cities a on a.id = c.city_id
			 left join stores s on s.id = store_id left join cities b on b.id = s.city_id group by 1, 2`,
		},
		"a self-reference": {
			"select name, manager_name, manager_manager_name from staff",
			"select a.name, b.name, c.name from staff a left join staff b on b.id = a.manager_id left join staff c on c.id = b.manager_id",
		},
		"a cycle": {
			"select name, head_name, head_store_name from stores",
			"select s.name, h.name, o.name from stores s left join staff h on h.id = s.head_id left join stores o on o.id = h.store_id",
		},
		"a compound key, in another order": {
			"select shelves_label, total_units from stock",
			"select label, sum(units) from stock left join shelves using (store_id, position) group by 1",
		},
		"a key that is not the primary one": {
			"select cities_name, row_count from weather", "select name, count(*) from weather left join cities on code = city_code group by 1",
		},
		"awkward names": {
			`select "Group", user_full_name, total_net_price, row_count_metric from "Order"`,
			`select "Group", "Full ""Name""", sum("Net.Price"), count(*) from "Order" left join "user" on "user"."select" = "UserId" group by 1, 2`,
		},
		"overlong names": {
			"select " + ("total_" + long)[:63] + ", " + ("total_" + long)[:61] + "_2 from " + long, "select 1, 2",
		},
		"one name in two schemas": {
			"select customer_name, total_amount from archive_sales",
			"select name, sum(amount) from archive.sales left join customers c on c.id = customer_id group by 1",
		},
		"bare numerics": {
			"select total_rate::text || 'x', total_wild, total_unused from rates", "select sum(rate)::text || 'x', sum(wild), sum(unused) from rates",
		},
		"partitions, enums and domains": {
			"select mood, date_trunc('year', at), total_weight from events group by 1, 2", "select mood, date_trunc('year', at), sum(weight) from events group by 1, 2",
		},
		"a view": {"select total_amount from big_sales", "select sum(amount) from big_sales"},
	} {
		t.Run(name, func(t *testing.T) { served.Answers(t, c.question, c.reference) })
	}
	served.Refuses(t, "select * from events_2024", "view_unknown")
	served.Omits(t, "column public.events.payload", "jsonb")
	served.Omits(t, "table public.blobs", "no column")
	served.Omits(t, "foreign key public.events (blob)", "not carried")
	if len(served.Omitted) != 6 {
		t.Errorf("got the omissions %q", served.Omitted)
	}
	holds(t, served.YAML, `sales: description: "One row a sale: net."`, "customer_name: description: As on the invoice.", "time: sold_on")
}

// draft runs init on a source, which is given by its settings.
func draft(t *testing.T, folder, settings string) string {
	t.Helper()
	config := filepath.Join(folder, "sutura.yaml")
	must(t, os.WriteFile(config, []byte("sources: {it: "+settings+"}"), 0o600))
	source, err := proxy.OpenSource(config, "it")
	must(t, err)
	defer source.Close()
	catalog, err := importer.Import(t.Context(), tables.Listing{}, source)
	must(t, err)
	return catalog.YAML
}

func TestOnlyWhatTheIdentityMayReadIsDrafted(t *testing.T) {
	server := compose.Postgres(t)
	database := server.NewDatabase(t)
	reader := server.NewRole(t, database, compose.Trust)
	server.Exec(t, database, importertest.Shop+"grant select on orders to "+reader)
	catalog := draft(t, t.TempDir(), `{kind: postgres, url: "`+server.URL(database)+`", identity: {mode: shared, user: `+reader+`}}`)
	holds(t, catalog, "foreign key public.orders (customer_id): table public.customers is not carried", "total_amount:")
}

func TestADuckDBFile(t *testing.T) {
	folder := t.TempDir()
	db, err := sql.Open("duckdb", filepath.Join(folder, "shop.duckdb"))
	must(t, err)
	_, err = db.ExecContext(t.Context(), importertest.Shop+`comment on column customers.region is 'By address.';
		create schema other; create view other.orders as select amount from main.orders`)
	must(t, errors.Join(err, db.Close()))
	holds(t, draft(t, folder, "{kind: duckdb, path: shop.duckdb, identity: {mode: shared}}"),
		"{from: orders.customer_id, to: customers.id}", "customer_region: description: By address.", "other_orders: source: it table: other.orders")
}

func TestAFolderOfCSVFiles(t *testing.T) {
	folder := t.TempDir()
	must(t, os.CopyFS(folder, fstest.MapFS{
		"data/sales.csv": {Data: []byte("id;zip;amount;tiny;comma;paid;day;slashed;at;zoned;blank\n" +
			"1;01234;1.5;1.5e-20;1,5;true;2024-01-02;01/02/2024;2024-01-02;2024-01-02 10:00+01;\n" +
			"2;98765;2.125;2;2;FALSE;;02/02/2024;2024-01-02 10:00;2024-01-02 10:00;\n")},
		"data/ragged.csv":  {Data: []byte("a,b\n1,2\n3\n")},
		"data/._sales.csv": {Data: []byte("\x00")},
	}))
	catalog := draft(t, folder, "{kind: duckdb, path: data, identity: {mode: shared}}")
	holds(t, catalog, "ragged.csv:3", "id: bigint zip: text amount: numeric(38,3) tiny: double precision comma: text paid: boolean day: date "+
		"slashed: text at: timestamp without time zone zoned: timestamp with time zone blank: text")
}
