package proxy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/proxy"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// Each part of a large catalog is a table, its model, a relationship and a view with ten metrics. N is its number.
const (
	largeTable = "create table tN (id bigint primary key, parent bigint, day date, status text, amount numeric(12,2)); insert into tN values (1, 1, '2024-01-01', 'paid', 1);"
	largeFile  = "id,parent,day,status,amount\n1,1,2024-01-01,paid,1\n"
	largeModel = `
  tN:
    source: db
    table: tN
    key: [id]
    columns: {id: bigint, parent: bigint, day: date, status: text, amount: "numeric(12,2)"}`
	largeView = `
  vN:
    description: The rows of table N.
    model: tN
    time: day
    dimensions:
      day: {expr: tN.day}
      status: {expr: tN.status, allowed_values: [paid, open]}
    metrics:
      revenue: {expr: sum(tN.amount), description: Before tax.}
      rows: {expr: count(*)}
      paid: {expr: "sum(tN.amount) filter (where tN.status = 'paid')"}
      parents: {expr: count(distinct tN.parent)}
      least: {expr: min(tN.amount)}
      most: {expr: max(tN.amount)}
      mean: {expr: avg(tN.amount)}
      taxed: {expr: sum(tN.amount * 1.2)}
      unpaid: {expr: revenue - paid}
      paid_share: {expr: paid / revenue, zero_denominator: yields_null}`
)

func numbered(template string, n int) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(template, "N", fmt.Sprint(i)))
	}
	return all.String()
}

// largeDeployment has its catalog in one file. One table in ten is a lookup of the nine after it.
func largeDeployment(b *testing.B, kind string, views int) (folder string) {
	catalog, files := "models:"+numbered(largeModel, views)+"\nviews:"+numbered(largeView, views)+"\nrelationships:\n", fstest.MapFS{}
	for i := range views {
		files[fmt.Sprintf("data/t%d.csv", i)] = &fstest.MapFile{Data: []byte(largeFile)}
		if i%10 > 0 {
			catalog += fmt.Sprintf("  - {from: t%d.parent, to: t%d.id}\n", i, i-i%10)
		}
	}
	source := "{kind: duckdb, path: data, identity: {mode: shared}}"
	if kind == "postgres" {
		server := compose.Postgres(b)
		database := server.NewDatabase(b)
		server.Exec(b, database, numbered(largeTable, views))
		source = fmt.Sprintf("{kind: postgres, url: %q, identity: {mode: shared, user: %s}}", server.URL(database), compose.Superuser)
	}
	files["catalog.yaml"] = &fstest.MapFile{Data: []byte(catalog)}
	files["sutura.yaml"] = &fstest.MapFile{Data: []byte("{mode: single-user, listen: '127.0.0.1:0', catalog: catalog.yaml, audit: audit.jsonl, " +
		"auth: {mode: password, password: bench}, sources: {db: " + source + "}}")}
	folder = b.TempDir()
	if err := os.CopyFS(folder, files); err != nil {
		b.Fatal(err)
	}
	return folder
}

func BenchmarkLargeCatalog(b *testing.B) {
	b.Run("load", func(b *testing.B) {
		for folder := largeDeployment(b, "csv", 500); b.Loop(); {
			must(semantic.Load(filepath.Join(folder, "catalog.yaml"), []string{"db"}))
		}
	})
	for _, kind := range []string{"postgres", "csv"} {
		b.Run("boot on "+kind, func(b *testing.B) {
			for folder := largeDeployment(b, kind, 500); b.Loop(); {
				must(proxy.Open(b.Context(), filepath.Join(folder, "sutura.yaml"), proxy.Options{})).Close()
			}
		})
	}
	for _, views := range []int{1, 500} {
		b.Run(fmt.Sprintf("question among %d views", views), func(b *testing.B) { smallQuestion(b, largeDeployment(b, "postgres", views)) })
	}
}

func smallQuestion(b *testing.B, folder string) {
	p := must(proxy.Open(b.Context(), filepath.Join(folder, "sutura.yaml"), proxy.Options{}))
	b.Cleanup(p.Close)
	if err := p.Listen(); err != nil {
		b.Fatal(err)
	}
	stopped := make(chan error)
	go func() { stopped <- p.Serve(b.Context()) }()
	b.Cleanup(func() { must(0, <-stopped) })
	conn := must(pgconn.Connect(b.Context(), fmt.Sprintf("postgres://any:bench@%s/any?sslmode=disable", p.Addr())))
	defer func() { _ = conn.Close(b.Context()) }()
	for b.Loop() {
		must(conn.Exec(b.Context(), "select status, revenue from v0").ReadAll())
	}
}
