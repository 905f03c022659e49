package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// edit replaces each old text of the shop's catalog with the new one that follows it, and sends SIGHUP.
func (s shop) edit(t *testing.T, server *process, oldNew ...string) {
	t.Helper()
	catalog := strings.NewReplacer(oldNew...).Replace(shopCatalog)
	if err := errors.Join(os.WriteFile(filepath.Join(s.folder, "catalog.yaml"), []byte(catalog), 0o600), server.command.Process.Signal(syscall.SIGHUP)); err != nil {
		t.Fatal(err)
	}
}

func expectCell(t *testing.T, result *pgconn.ResultReader, want string) {
	t.Helper()
	if got := result.Read(); got.Err != nil || len(got.Rows) != 1 || string(got.Rows[0][0]) != want {
		t.Errorf("got %q and %v, want %q", got.Rows, got.Err, want)
	}
}

func TestAReloadThatFailsLeavesTheOldBundleServing(t *testing.T) {
	s := newShop(t)
	server, address := s.serve(t)
	for _, c := range []struct{ old, new, logged string }{
		{"sum(sales.amount)", "sum(sales.amont)", `catalog.yaml:10 problem=.*amont.*fix=`},
		{"sum(sales.amount)", "2 * sum(sales.amount)", `catalog.yaml:12 problem=.*the sources give 3.00`},
	} {
		s.edit(t, server, c.old, c.new)
		server.await(t, `(?s)(`+c.logged+`).*not reloaded`)
		expectRevenue(t, address, must(s.Mint("alice", "sutura", nil)), plaintext)
	}
}

func TestAReloadChangesOnlyWhatBeginsAfterIt(t *testing.T) {
	s := newShop(t)
	server, address := s.serve(t)
	before := server.await(t, `msg=verified digest=(\S+)\s`)
	var notices []string
	config := must(pgconn.ParseConfig("postgres://label@" + address + "/label?" + plaintext))
	config.Password = must(s.Mint("alice", "sutura", nil))
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { notices = append(notices, notice.Message) }
	ctx, conn := t.Context(), must(pgconn.ConnectConfig(t.Context(), config))
	defer func() { _ = conn.Close(ctx) }()
	ask := func(sql string) *pgconn.ResultReader { return conn.ExecParams(ctx, sql, nil, nil, nil, nil) }
	must(conn.Prepare(ctx, "same", "select revenue from sales", nil))
	must(conn.Prepare(ctx, "wider", "select * from sales", nil))
	must(conn.Exec(ctx, "declare held cursor with hold for select revenue from sales").ReadAll())

	s.edit(t, server, "    dimensions:\n", "    where: sales.id = 1\n    dimensions:\n      one: {expr: '1'}\n")
	after := server.await(t, `msg=reloaded digest=(\S+)\s`)
	expectCell(t, ask("fetch held"), "3.75")
	expectCell(t, conn.ExecPrepared(ctx, "same", nil, nil, nil), "1.50")
	for _, err := range []error{conn.ExecPrepared(ctx, "wider", nil, nil, nil).Read().Err, ask("execute wider").Read().Err} {
		if failure, ok := errors.AsType[*pgconn.PgError](err); !ok || failure.Code != "0A000" || failure.Routine != "RevalidateCachedQuery" {
			t.Errorf("got %v, want 0A000", err)
		}
	}

	if want := []string{"bundle " + before + "; legs: shop (shared)", "bundle " + after + "; legs: shop (shared)"}; !slices.Equal(notices, want) {
		t.Errorf("got the notices %q, want %q", notices, want)
	}
	for record := range strings.Lines(string(must(os.ReadFile(filepath.Join(s.folder, "audit.jsonl"))))) {
		if strings.Contains(record, "held") != strings.Contains(record, before) {
			t.Errorf("only the cursor's statements used %s: %s", before, record)
		}
	}
}

func TestCaveatsAndLabelsAreInComments(t *testing.T) {
	s := newShop(t, "    model: sales\n", "    model: sales\n    description: Till rolls.\n    labels: [Tier.Gold, PII.None]\n",
		"views:\n", "knowledge: {caveats: [{text: Before tax., about: [sales, sales.revenue]}]}\nviews:\n")
	_, address := s.serve(t)
	conn := must(connect(t, address, must(s.Mint("alice", "sutura", nil)), plaintext))
	for sql, want := range map[string]string{
		"select obj_description('sales'::regclass, 'pg_class')": "Till rolls.\nCaveat: Before tax.\nLabels: Tier.Gold, PII.None",
		"select col_description('sales'::regclass, 2)":          "(Metric: MEASURE or SUM gives its certified value, which adds up across groups.)\nCaveat: Before tax.",
	} {
		expectCell(t, conn.ExecParams(t.Context(), sql, nil, nil, nil, nil), want)
	}
}
