package postgres

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/jackc/pgx/v5"
	"go.uber.org/goleak"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	integerType = sqltype.Of(sqltype.Int4)
	textType    = sqltype.Of(sqltype.Text)
	superuser   = loginOf(compose.Superuser, "")
)

// fixture is a source over a database of its own.
type fixture struct {
	*Source
	t        *testing.T
	server   *compose.Server
	database string
	admin    *pgx.Conn
}

func newFixture(t *testing.T, script string) *fixture {
	server := compose.Postgres(t)
	f := &fixture{t: t, server: server, database: server.NewDatabase(t)}
	f.admin, f.Source = server.Connect(t, f.database), openSource(t, Config{URL: server.URL(f.database)})
	f.exec(script)
	return f
}

func openSource(t *testing.T, config Config) *Source {
	t.Helper()
	source, err := Open(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(source.Close)
	return source
}

func (f *fixture) exec(script string) { f.server.Exec(f.t, f.database, script) }

func (f *fixture) role(by compose.Authentication) identity.Login {
	return loginOf(f.server.NewRole(f.t, f.database, by), compose.RolePassword)
}

// await polls pg_stat_activity until so many of the source's connections meet a condition.
func (f *fixture) await(want int, condition string) {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), time.Minute)
	defer cancel()
	for got := -1; got != want; time.Sleep(5 * time.Millisecond) {
		if err := f.admin.QueryRow(ctx, `select count(*) from pg_stat_activity
			where datname = current_database() and application_name = 'sutura-proxy' and `+condition).Scan(&got); err != nil {
			f.t.Fatalf("%d connections have %s, want %d: %v", got, condition, want, err)
		}
	}
}

// backend is the process id that serves the login's next statement.
func (f *fixture) backend(login identity.Login) string {
	f.t.Helper()
	pid, err := answer(f.t.Context(), f.Source, login, legOf("select pg_backend_pid()", integerType))
	if err != nil {
		f.t.Fatal(err)
	}
	return pid
}

func loginOf(user, password string) identity.Login {
	return identity.Login{User: user, Password: identity.NewSecret(password)}
}

func shared(login identity.Login) identity.Credential {
	return identity.Credential{Mode: identity.Shared, Login: login}
}

func legOf(sql string, columns ...sqltype.Type) adapters.Leg {
	return adapters.Leg{Statement: render.Statement{SQL: sql, Columns: columns}}
}

// answer runs a leg, and writes its rows as [[a b] [c d]].
func answer(ctx context.Context, source *Source, login identity.Login, leg adapters.Leg) (string, error) {
	return answerAs(ctx, source, shared(login), leg)
}

func answerAs(ctx context.Context, source *Source, as identity.Credential, leg adapters.Leg) (string, error) {
	var table [][]string
	err := source.Run(ctx, as, leg, func(batch arrow.RecordBatch) error {
		for _, row := range rows.Values(leg.Statement.Columns, batch) {
			table = append(table, spell(row))
		}
		return nil
	})
	return fmt.Sprint(table), err
}

func spell(row []pgvalue.Value) (texts []string) {
	for _, v := range row {
		if v.Null {
			v.Text = "NULL"
		}
		texts = append(texts, v.Text)
	}
	return texts
}

func nameOf(err error) refusal.Name {
	if err == nil {
		return "no error"
	}
	return refusal.From(err).Name
}
