package compose

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Superuser logs in with no password.
const Superuser = "postgres"

// Server is a PostgreSQL 18 on loopback, in UTF8, the builtin C.UTF-8 locale and UTC. It offers
// TLS without requiring it.
type Server struct {
	Port int
	PID  int
	Bin  string // the folder of its programs
	Psql string // the path of its psql
	Home string // the folder of its data and log

	Certificate       Certificate // the server's own
	ClientCertificate Certificate // the one that it accepts from clients
}

var shared = sync.OnceValues(Up)

// Postgres returns the checkout's server. Tests share it, so each works in a database of its own.
func Postgres(t testing.TB) *Server {
	t.Helper()
	s, err := shared()
	need(t, "PostgreSQL 18", err)
	return s
}

// URL locates a database as a source's config does: with no user.
func (s *Server) URL(database string) string {
	return fmt.Sprintf("postgres://%s:%d/%s", loopback, s.Port, database)
}

// Connect opens a superuser's connection, which is closed when the test ends.
func (s *Server) Connect(t testing.TB, database string) *pgx.Conn {
	t.Helper()
	conn, err := s.connect(context.Background(), database)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// Exec runs a script of statements as the superuser.
func (s *Server) Exec(t testing.TB, database, script string) {
	t.Helper()
	ctx := context.Background()
	conn, err := s.connect(ctx, database)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, script); err != nil {
		t.Fatalf("%v, in: %.500s", err, script)
	}
}

// NewDatabase makes an empty database, which is dropped when the test ends.
func (s *Server) NewDatabase(t testing.TB) string {
	t.Helper()
	name := uniqueName("test")
	s.Exec(t, "postgres", "create database "+name)
	t.Cleanup(func() { s.Exec(t, "postgres", "drop database "+name+" with (force)") })
	return name
}

// Authentication is how a role logs in.
type Authentication string

// The ways to log in.
const (
	Trust             Authentication = "trust"
	Password          Authentication = "password"    // SCRAM, with RolePassword
	ClientCertificate Authentication = "certificate" // over TLS, with Server.ClientCertificate
)

// RolePassword is the password of every role that NewRole makes.
const RolePassword = "correct-horse"

// NewRole makes a user with no privileges. When the test ends it is dropped, with what it has been
// granted in the database.
func (s *Server) NewRole(t testing.TB, database string, by Authentication) string {
	t.Helper()
	name := uniqueName(string(by))
	s.Exec(t, database, fmt.Sprintf("create role %s login password '%s'", name, RolePassword))
	t.Cleanup(func() { s.Exec(t, database, fmt.Sprintf("drop owned by %s; drop role %[1]s", name)) })
	return name
}

func (s *Server) connect(ctx context.Context, database string) (*pgx.Conn, error) {
	return pgx.Connect(ctx, s.URL(database)+"?sslmode=disable&timezone=UTC&user="+Superuser)
}

func uniqueName(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()[:12]) }
