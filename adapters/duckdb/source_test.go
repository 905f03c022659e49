package duckdb

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

func TestTablesInAFolder(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "a=9", "it's [here]")
	write(t, folder, "prices.csv", "a\n1\n")
	execute(t, "", "copy (select 2 a) to '"+strings.ReplaceAll(folder, "'", "''")+"/orders.parquet'")
	source := open(t, folder)
	expect(t, source, scan("prices", integer), "1")
	expect(t, source, scan("orders", integer), "2")
	expect(t, source, scan("public.orders", integer), "2")
	expectRefusal(t, source, scan("orders", integer, integer), refusal.SourceMismatch)
	expectRefusal(t, source, scan("other.orders", integer), refusal.SourceMismatch)
	expectRefusal(t, source, scan("missing", integer), refusal.SourceMismatch)

	write(t, folder, "orders.csv", "a\n3\n")
	if refused := expectRefusal(t, source, scan("orders", integer), refusal.SourceMismatch); !strings.Contains(refused, "both") {
		t.Errorf("got %v", refused)
	}
}

func TestATableCannotLeaveItsFolder(t *testing.T) {
	root := t.TempDir()
	folder := filepath.Join(root, "data")
	write(t, root, "secret.csv", "a\n1\n")
	write(t, folder, "t.csv", "a\n2\n")
	write(t, folder, "*.csv", "a\n3\n")
	must(t, os.Symlink(filepath.Join(root, "secret.csv"), filepath.Join(folder, "link.csv")))
	source := open(t, folder)
	for _, name := range []string{"../secret", filepath.Join(root, "secret"), "*", "?", "[t]", "t\x00"} {
		query := scan("", integer)
		query.Rel.(*tree.Table).Name = []string{name}
		expectRefusal(t, source, query, refusal.SourceMismatch)
	}
	expectRefusal(t, source, scan("link", integer), refusal.SourceUnavailable)
}

func TestTablesInADatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sales.duckdb")
	execute(t, path, "create table t as select 1 a; create view v as select a + 1 a from t; create schema sales; create table sales.sales.t as select 3 a")
	source := open(t, path)
	for name, want := range map[string]string{"t": "1", "main.t": "1", "sales.main.t": "1", "v": "2", "sales.t": "3"} {
		expect(t, source, scan(name, integer), want)
	}
	for _, name := range []string{"missing", "other.t", "other.main.t"} {
		expectRefusal(t, source, scan(name, integer), refusal.SourceMismatch)
	}
	expectRefusal(t, source, scan("t", integer, integer), refusal.SourceMismatch)
}

func TestADatabasesViewCannotReadOtherFiles(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "secret.csv", "a\n1\n")
	path := filepath.Join(folder, "x.duckdb")
	execute(t, path, "create view v as from '"+folder+"/secret.csv'")
	expectRefusal(t, open(t, path), scan("v", integer), refusal.SourceUnavailable)
}

func TestAColumnsCollationMergesNoKeys(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.duckdb")
	execute(t, path, "create table t (a varchar collate nocase); insert into t values ('ab'), ('AB'), ('ab')")
	query := scan("t", text)
	key := tree.Column{ID: 2, T: text}
	grouped := &tree.Aggregate{In: query.Rel, Keys: []tree.Def{{Column: key, Expr: query.Output[0]}}}
	got, err := answer(t, open(t, path), tree.Query{Rel: grouped, Output: []tree.Column{key}})
	if err != nil || got != "ab AB" && got != "AB ab" {
		t.Errorf("got %q (%v)", got, err)
	}
}

func TestChangedFilesGiveFreshRows(t *testing.T) {
	folder, elsewhere := t.TempDir(), t.TempDir()
	database, unchanging := filepath.Join(elsewhere, "x.duckdb"), time.Unix(1e9, 0)
	files, tables := open(t, folder), open(t, database)
	for _, n := range []string{"1", "2"} {
		writeParquet(t, folder, "t.parquet", "select "+n+" a")
		must(t, os.Chtimes(filepath.Join(folder, "t.parquet"), unchanging, unchanging))
		expect(t, files, scan("t", integer), n)

		execute(t, database, "create or replace table t as select "+n+" a") // which needs the file's lock
		expect(t, tables, scan("t", integer), n)
	}
	execute(t, database+".new", "create table t as select 3 a")
	must(t, os.Rename(database+".new", database))
	expect(t, tables, scan("t", integer), "3")
}

func TestAPathMayBeALinkThatMoves(t *testing.T) {
	root := t.TempDir()
	current := filepath.Join(root, "current")
	source := open(t, current)
	expectRefusal(t, source, scan("t", integer), refusal.SourceUnavailable)
	write(t, filepath.Join(root, "1"), "t.csv", "a\n1\n")
	write(t, filepath.Join(root, "2"), "t.csv", "a\n2\n")
	execute(t, filepath.Join(root, "3"), "create table t as select 3 a")
	for _, version := range []string{"1", "2", "3"} {
		must(t, os.Symlink(version, current))
		expect(t, source, scan("t", integer), version)
		must(t, os.Remove(current))
	}
}

func TestFilesThatCannotBeRead(t *testing.T) {
	folder := t.TempDir()
	for _, content := range []string{"", strings.Repeat("not what its name says ", 1000), "PAR1 cut off in the middle \x08\x00\x00\x00PAR1"} {
		write(t, folder, "t.parquet", content)
		write(t, folder, "x.duckdb", content)
		expectRefusal(t, open(t, folder), scan("t", integer), refusal.SourceUnavailable)
		expectRefusal(t, open(t, filepath.Join(folder, "x.duckdb")), scan("t", integer), refusal.SourceUnavailable)
	}
}

func TestADatabaseIsUnavailableWhileItsOwnerWrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.duckdb")
	owner, err := sql.Open("duckdb", path)
	must(t, err)
	_, err = owner.ExecContext(t.Context(), "create table t as select 1 a")
	must(t, err)
	expectRefusal(t, open(t, path), scan("t", integer), refusal.SourceUnavailable)
	must(t, owner.Close())
	expect(t, open(t, path), scan("t", integer), "1")
}

func TestDescribe(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "c.csv", "Id;name\n1;x\n")
	writeParquet(t, folder, "p.parquet", "select 1::tinyint a, 1.5::decimal(15, 2) b, now() c, [1.5] d")
	database := filepath.Join(folder, "x.duckdb")
	execute(t, database, "create table t (a enum('x'), b varchar collate nocase, c blob)")
	for _, test := range []struct {
		path, table string
		want        []string
	}{
		{folder, "c", []string{"Id text true", "name text true"}},
		{folder, "p", []string{"a smallint false", "b numeric(15,2) false", "c timestamp with time zone false", "d unknown false"}},
		{database, "t", []string{"a text false", "b text false", "c unknown false"}},
	} {
		columns, err := open(t, test.path).Describe(t.Context(), identity.Verification{}, []string{test.table}, bounds)
		got := tree.Map(columns, func(c adapters.Column) string { return fmt.Sprint(c.Name, " ", c.Type, " ", c.Untyped) })
		if err != nil || !slices.Equal(got, test.want) {
			t.Errorf("got %q (%v), want %q", got, err, test.want)
		}
	}
	if _, err := open(t, database).Describe(t.Context(), identity.Verification{}, []string{"missing"}, bounds); refusal.From(err).Name != refusal.SourceMismatch {
		t.Errorf("got %v for a missing table", err)
	}
}

func TestALegsDeadlineAndIdentityHold(t *testing.T) {
	source, discard := open(t, t.TempDir()), func(arrow.RecordBatch) error { return nil }
	leg := adapters.Leg{
		Statement: render.Statement{SQL: "select range from range(1000000000000000)", Columns: []sqltype.Type{sqltype.Of(sqltype.Int8)}},
		Bounds:    adapters.Bounds{Deadline: time.Now().Add(20 * time.Millisecond), Worker: bounds.Worker},
	}
	if err := source.Run(t.Context(), shared, leg, discard); refusal.From(err).Name != refusal.DeadlineExceeded {
		t.Errorf("got %v", err)
	}
	if err := source.Run(t.Context(), identity.Credential{Mode: identity.Impersonation}, leg, discard); refusal.From(err).Name != refusal.CredentialUnavailable {
		t.Errorf("got %v", err)
	}
}
