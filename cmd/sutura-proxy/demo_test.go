package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/tpch"
)

// The demo's question, over the tables.
const demoReference = `
	select r_name, sum(net), round(100 * sum(net) filter (where p_type like 'PROMO%') / sum(net), 2)
	from (select *, l_extendedprice * (1 - l_discount) as net from lineitem) l
	join orders on o_orderkey = l_orderkey join part on p_partkey = l_partkey join customer on c_custkey = o_custkey
	join nation on n_nationkey = c_nationkey join region on r_regionkey = n_regionkey
	where extract(year from l_shipdate) = 1995 group by 1 order by 1;`

func TestDemo(t *testing.T) {
	demo := start(t, "demo")
	line := demo.await(t, `(psql '.*')\n`)
	for _, source := range []string{"sales", "crm", "parts"} {
		if _, legs, _ := strings.Cut(demo.output(), "Its legs"); !strings.Contains(legs, source) {
			t.Errorf("no leg on %s:\n%s", source, demo.output())
		}
	}

	t.Run("its answer and psql's are PostgreSQL's", func(t *testing.T) {
		server := compose.Postgres(t)
		reference := "psql -U " + compose.Superuser + " " + server.URL(loadTPCH(t, server))
		if want := psql(t, server, reference, demoReference); !strings.Contains(words(demo.output()), want) {
			t.Errorf("want %s in:\n%s", want, demo.output())
		}
		got := psql(t, server, line, "select status, revenue, customers from orders order by 1")
		want := psql(t, server, reference,
			"select o_orderstatus, sum(o_totalprice), count(distinct o_custkey) from orders group by 1 order by 1")
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	})

	demo.stop(t, os.Interrupt)
	if left := must(os.ReadDir(demo.command.Dir)); len(left) > 0 {
		t.Errorf("it left %v behind", left)
	}
}

func TestDemoStaysOnLoopback(t *testing.T) {
	if demo := start(t, "demo", "--listen", "6432"); demo.exitCode() != 1 || !strings.Contains(demo.output(), "loopback address") {
		t.Errorf("exit code %d:\n%s", demo.exitCode(), demo.output())
	}
}

// loadTPCH returns a new database that holds the demo's tables.
func loadTPCH(t *testing.T, server *compose.Server) string {
	t.Helper()
	data := must(tpch.Generate(t.Context(), 0.01))
	defer data.Close()
	folder, database := t.TempDir(), server.NewDatabase(t)
	conn := server.Connect(t, database)
	for _, table := range []string{"lineitem", "orders", "part", "customer", "nation", "region"} {
		if err := data.WriteFiles(t.Context(), folder, tpch.CSV, table); err != nil {
			t.Fatal(err)
		}
		must(conn.Exec(t.Context(), "create table "+table+" ("+must(data.Columns(t.Context(), table))+")"))
		rows := strings.NewReader(string(must(os.ReadFile(filepath.Join(folder, table+".csv")))))
		must(conn.PgConn().CopyFrom(t.Context(), rows, "copy "+table+" from stdin csv header"))
	}
	must(conn.Exec(t.Context(), "analyze"))
	return database
}

// psql pastes a line into a shell, types a statement, and returns the cells of its answer.
func psql(t *testing.T, server *compose.Server, line, statement string) string {
	t.Helper()
	var stderr strings.Builder
	shell := exec.CommandContext(t.Context(), "sh", "-c", line+" -XAt -F ' ' -v ON_ERROR_STOP=1")
	shell.Env = []string{"PATH=" + filepath.Dir(server.Psql) + ":" + os.Getenv("PATH")}
	shell.Stdin, shell.Stderr = strings.NewReader(statement), &stderr
	output, err := shell.Output()
	if err != nil || len(output) == 0 {
		t.Fatalf("psql: %v\n%s", err, &stderr)
	}
	return words(string(output))
}

func words(text string) string { return strings.Join(strings.Fields(text), " ") }
