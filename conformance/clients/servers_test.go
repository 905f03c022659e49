package clients_test

import (
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/conformance"
)

// server is the proxy or PostgreSQL, as a client finds it.
type server struct {
	name                                     string
	host, port, database, user, password, ca string
	// data is the database that holds its rows, and stuck the table there behind the view of that name.
	data, stuck string
}

// servers show the same names and data.
type servers struct{ postgres, proxy server }

func startServers(t *testing.T) servers {
	postgres := startReference(t)
	return servers{postgres, startProxy(t, postgres)}
}

// startReference makes a user who may read the tables and does not own them, as a caller of the proxy is.
func startReference(t *testing.T) server {
	pg := compose.Postgres(t)
	database := pg.NewDatabase(t)
	user := pg.NewRole(t, database, compose.Password)
	pg.Exec(t, database, testdata(t, "sources.sql")+testdata(t, "reference.sql")+"grant select on orders, stuck to "+user)
	return server{
		name: "PostgreSQL", host: "127.0.0.1", port: strconv.Itoa(pg.Port), ca: pg.Certificate.Cert,
		database: database, user: user, password: compose.RolePassword, data: database, stuck: "stuck",
	}
}

// startProxy takes the reference's database name, which to the proxy is only a label, and its user as the token's subject.
func startProxy(t *testing.T, s server) server {
	pg := compose.Postgres(t)
	s.name, s.data, s.stuck = "the proxy", pg.NewDatabase(t), "raw.stuck"
	pg.Exec(t, s.data, testdata(t, "sources.sql"))
	source := conformance.Settings{
		"kind": "postgres", "url": pg.URL(s.data),
		"identity": conformance.Settings{"mode": "shared", "user": compose.Superuser, "acknowledge": "Generated data."},
	}
	certificate, err := compose.NewCertificate(t.TempDir(), "proxy")
	must(t, err)
	site := conformance.Site{Catalog: testdata(t, "catalog.yaml"), Sources: map[string]conformance.Settings{"sales": source, "crm": source}}
	proxy := site.Serve(t, conformance.Options{Config: conformance.Settings{
		"tls": conformance.Settings{"cert": certificate.Cert, "key": certificate.Key},
	}})
	s.host, s.port, err = net.SplitHostPort(proxy.Address)
	must(t, err)
	// An issuer's tokens are often 2 KB, which is past where some clients cut a password.
	s.ca, s.password = certificate.Cert, proxy.TokenOf(t, s.user, strings.Repeat("g", 1500))
	return s
}

// environment is libpq's variables, which every script reads.
func (s server) environment() []string {
	return []string{
		"PGHOST=" + s.host, "PGPORT=" + s.port, "PGDATABASE=" + s.database, "PGUSER=" + s.user,
		"PGPASSWORD=" + s.password, "PGSSLMODE=verify-full", "PGSSLROOTCERT=" + s.ca,
	}
}

func (s server) url() string {
	return fmt.Sprintf("postgres://%s:%s@%s:%s/%s?sslmode=verify-full&sslrootcert=%s",
		s.user, s.password, s.host, s.port, s.database, url.QueryEscape(s.ca))
}
