package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/tpch"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// The placements on PostgreSQL.
var (
	OnePostgres   = register(Placement{Name: "postgres", Stores: []Store{postgresStore}, Together: true, Golden: true})
	SplitPostgres = register(Placement{Name: "postgres-split", Stores: []Store{postgresWith(looksLarge)}, SendsKeys: true})
)

// looksLarge gives the tables statistics under which their fact legs are not grouped.
const looksLarge = `analyze;
	update pg_class set reltuples = 30000 where relnamespace = 'public'::regnamespace;
	update pg_statistic set stadistinct = -1 where starelid in (select oid from pg_class where relnamespace = 'public'::regnamespace);`

var postgresStore = postgresWith("")

// A dataset's postgres.sql gives the tables their keys and quirks. It runs on each source, whichever tables that has.
func postgresWith(script string) Store {
	return Store{Load: func(t testing.TB, d Dataset, data *tpch.Data, models []*semantic.Model) Settings {
		server, database, identity := compose.Postgres(t), loadPostgres(t, data, models), sharedIdentity()
		server.Exec(t, database, d.file("postgres.sql")+script)
		identity["user"] = compose.Superuser
		return Settings{"kind": "postgres", "url": server.URL(database), "identity": identity}
	}}
}

// loadPostgres returns a new database, with the columns that the models declare.
func loadPostgres(t testing.TB, data *tpch.Data, models []*semantic.Model) string {
	server := compose.Postgres(t)
	database := server.NewDatabase(t)
	conn := server.Connect(t, database).PgConn()
	for _, m := range models {
		table, path := render.Quote(tableOf(m)), filepath.Join(t.TempDir(), "rows.csv")
		names := tree.Map(m.Table.Fields, func(f tree.Field) string { return render.Quote(f.Name) })
		columns := tree.Map(m.Table.Fields, func(f tree.Field) string { return render.Quote(f.Name) + " " + f.Column.T.String() })
		must(t, data.Exec(t.Context(), fmt.Sprintf("copy (select %s from %s) to %s (header false)", strings.Join(names, ", "), table, Literal(path))))
		must(t, conn.Exec(t.Context(), fmt.Sprintf("create table %s (%s)", table, strings.Join(columns, ", "))).Close())
		rows, err := os.Open(path)
		must(t, err)
		_, err = conn.CopyFrom(t.Context(), rows, "copy "+table+" from stdin csv")
		must(t, err)
		must(t, rows.Close())
		must(t, conn.Exec(t.Context(), "analyze "+table).Close())
	}
	must(t, conn.Close(t.Context()))
	return database
}
