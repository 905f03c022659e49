// Package importertest is the one suite that every provider passes, and the means to try an import
// against real PostgreSQL. A test binary that uses it starts TestMain with combine.ServeIfWorker.
package importertest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/proxy"
)

const configText = `
mode: single-user
listen: 127.0.0.1:0
catalog: catalog.yaml
audit: audit.jsonl
auth: {mode: password, password: trial}
sources:
  warehouse: {kind: postgres, url: %q, identity: {mode: shared, user: %s}}
`

// Lab is a database of its own, and a config that has it as the source `warehouse`.
type Lab struct {
	Source   *proxy.Source
	config   string
	database *pgx.Conn
}

// NewLab runs a script in a new database.
func NewLab(t *testing.T, script string) *Lab {
	t.Helper()
	server := compose.Postgres(t)
	database := server.NewDatabase(t)
	server.Exec(t, database, script)
	config := filepath.Join(t.TempDir(), "sutura.yaml")
	must(t, os.WriteFile(config, fmt.Appendf(nil, configText, server.URL(database), compose.Superuser), 0o600))
	source, err := proxy.OpenSource(config, "warehouse")
	must(t, err)
	t.Cleanup(source.Close)
	return &Lab{source, config, server.Connect(t, database)}
}

// Served is an imported catalog, being served with no edit.
type Served struct {
	importer.Catalog
	client, database *pgx.Conn
}

// Serve imports, and serves the result until the test ends.
func (l *Lab) Serve(t *testing.T, provider importer.Provider) *Served {
	t.Helper()
	catalog, err := importer.Import(t.Context(), provider, l.Source)
	if err != nil {
		t.Fatalf("%v, after leaving out %q", err, catalog.Omitted)
	}
	must(t, os.WriteFile(filepath.Join(filepath.Dir(l.config), "catalog.yaml"), []byte(catalog.YAML), 0o600))
	p, err := proxy.Open(t.Context(), l.config, proxy.Options{})
	must(t, err)
	t.Cleanup(p.Close)
	must(t, p.Listen())
	stopped := make(chan error)
	go func() { stopped <- p.Serve(t.Context()) }()
	t.Cleanup(func() { must(t, <-stopped) })
	client, err := pgx.Connect(t.Context(), fmt.Sprintf("postgres://reviewer:trial@%s/sutura?sslmode=disable", p.Addr()))
	must(t, err)
	t.Cleanup(func() { _ = client.Close(context.Background()) })
	return &Served{catalog, client, l.database}
}

// Answers checks a question to the proxy against SQL that PostgreSQL runs on the tables. The order of
// rows does not count, and numbers are compared to 12 digits.
func (s *Served) Answers(t *testing.T, question, reference string) {
	t.Helper()
	want, err := ask(t.Context(), s.database, reference)
	if err != nil || len(want) == 0 {
		t.Fatalf("the reference gave %d rows and %v: %s", len(want), err, reference)
	}
	got, err := ask(t.Context(), s.client, question)
	if err != nil {
		t.Errorf("%s: %v", question, err)
	} else if !slices.Equal(got, want) {
		t.Errorf("%s\n got %q\nwant %q", question, got, want)
	}
}

// Refuses checks that a question gets the named refusal.
func (s *Served) Refuses(t *testing.T, question, name string) {
	t.Helper()
	got, err := ask(t.Context(), s.client, question)
	if refusalOf(err) != name {
		t.Errorf("%s: got %q and %v, want the refusal %s", question, got, err, name)
	}
}

// Omits checks that something whose name ends so is listed as not carried, for a reason that has the words.
func (s *Served) Omits(t *testing.T, what, words string) {
	t.Helper()
	if !slices.ContainsFunc(s.Omitted, func(o importer.Omission) bool {
		return strings.HasSuffix(o.What, what) && strings.Contains(o.Why, words)
	}) {
		t.Errorf("%s is not omitted because of %q; the omissions are %.200q", what, words, s.Omitted)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
