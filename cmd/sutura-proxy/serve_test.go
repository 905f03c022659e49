package main

import (
	"encoding/base64"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/issuer"
)

const shopConfig = `mode: multi-user
listen: 127.0.0.1:0
catalog: catalog.yaml
audit: audit.jsonl
auth: {mode: direct, issuer: ISSUER, audience: sutura}
sources:
  shop:
    kind: duckdb
    path: data
    identity: {mode: shared, acknowledge: Test data.}
`

const shopCatalog = `models:
  sales: {source: shop, table: sales, key: [id], columns: {id: integer, amount: "numeric(9,2)"}}
views:
  sales:
    model: sales
    dimensions:
      id: {expr: sales.id, filter: open}
    metrics:
      revenue:
        expr: sum(sales.amount)
        anchors:
          - {where: id = 1, value: 1.50}
`

// shop is a small deployment with its issuer.
type shop struct {
	*issuer.Issuer
	folder, config string
}

// newShop writes the files, after replacing each old text with the new one that follows it.
func newShop(t *testing.T, oldNew ...string) shop {
	t.Helper()
	s := shop{Issuer: must(issuer.Start()), folder: t.TempDir()}
	t.Cleanup(s.Close)
	s.config = filepath.Join(s.folder, "sutura.yaml")
	edit := strings.NewReplacer(oldNew...).Replace
	if err := os.CopyFS(s.folder, fstest.MapFS{
		"sutura.yaml":    {Data: []byte(strings.ReplaceAll(edit(shopConfig), "ISSUER", s.URL()))},
		"catalog.yaml":   {Data: []byte(edit(shopCatalog))},
		"data/sales.csv": {Data: []byte("id,amount\n1,1.50\n2,2.25\n")},
	}); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s shop) serve(t *testing.T) (server *process, address string) {
	t.Helper()
	server = start(t, "serve", "--config", s.config)
	return server, server.await(t, `msg=listening address=(\S+)\s`)
}

func connect(t *testing.T, address, password, options string) (*pgconn.PgConn, error) {
	config := must(pgconn.ParseConfig("postgres://label@" + address + "/label?" + options))
	config.Password = password
	conn, err := pgconn.ConnectConfig(t.Context(), config)
	if err == nil {
		t.Cleanup(func() { _ = conn.Close(t.Context()) })
	}
	return conn, err
}

const plaintext = "sslmode=disable"

// expectRevenue leaves its connection open, so that a shutdown has one to close.
func expectRevenue(t *testing.T, address, password, options string) {
	t.Helper()
	conn, err := connect(t, address, password, options)
	if err != nil {
		t.Fatal(err)
	}
	result := conn.ExecParams(t.Context(), "select revenue from sales", nil, nil, nil, nil).Read()
	if result.Err != nil || string(result.Rows[0][0]) != "3.75" {
		t.Fatalf("got %q, %v", result.Rows, result.Err)
	}
}

func expectRefused(t *testing.T, address, password, code string) {
	t.Helper()
	_, err := connect(t, address, password, plaintext)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != code {
		t.Errorf("got %v, want %s", err, code)
	}
}

func TestCheckPassesWithoutListening(t *testing.T) {
	taken := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = taken.Close() }()
	s := newShop(t, "127.0.0.1:0", taken.Addr().String())
	if check := start(t, "check", "--config", s.config); check.exitCode() != 0 || !strings.Contains(check.output(), "verified") {
		t.Errorf("exit code %d:\n%s", check.exitCode(), check.output())
	}
	if serve := start(t, "serve", "--config", s.config); serve.exitCode() != 1 || !strings.Contains(serve.output(), "sutura.yaml:2: ") {
		t.Errorf("exit code %d:\n%s", serve.exitCode(), serve.output())
	}
}

func TestBootFailsWithFileLineAndFix(t *testing.T) {
	for _, c := range []struct{ name, old, new, place string }{
		{"unknown key", "listen:", "lisen:", "sutura.yaml:2: "},
		{"audit file", "audit.jsonl", "absent/audit.jsonl", "sutura.yaml:4: "},
		{"misnamed issuer", "ISSUER", "ISSUER/", "sutura.yaml:5: "},
		{"impersonation", "mode: shared", "mode: impersonation", "sutura.yaml:10: "},
		{"unknown source", "source: shop", "source: shops", "catalog.yaml:2: "},
		{"absent column", "amount", "price", "catalog.yaml:2: "},
		{"failed anchor", "value: 1.50", "value: 1.51", "catalog.yaml:12: "},
	} {
		for _, command := range []string{"check", "serve"} {
			t.Run(c.name+"/"+command, func(t *testing.T) {
				p := start(t, command, "--config", newShop(t, c.old, c.new).config)
				code := p.exitCode()
				_, problem, _ := strings.Cut(p.output(), c.place)
				if code != 1 || !strings.Contains(problem, ". Fix: ") || strings.Contains(p.output(), "msg=listening") {
					t.Errorf("exit code %d, want 1 with %s:\n%s", code, c.place, p.output())
				}
			})
		}
	}
}

func TestBadTokensAreRefusedAndNoneIsRecorded(t *testing.T) {
	s := newShop(t)
	server, address := s.serve(t)
	good := must(s.Mint("alice", "sutura", nil))
	bad := []string{
		must(s.Mint("alice", "sutura", issuer.Claims{"exp": time.Now().Unix() - 1})),
		must(s.Mint("alice", "elsewhere", nil)),
		must(s.Mint("alice", "sutura", issuer.Claims{"iss": "another"})),
		base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + strings.Split(good, ".")[1] + ".",
		good[:len(good)-10],
		good[:len(good)/2],
	}
	for _, token := range bad {
		expectRefused(t, address, token, "28P01")
	}
	expectRevenue(t, address, good, plaintext)
	server.stop(t, syscall.SIGTERM)

	audit := string(must(os.ReadFile(filepath.Join(s.folder, "audit.jsonl"))))
	if strings.Count(audit, `"28P01"`) != len(bad) || !strings.Contains(audit, `"alice"`) {
		t.Errorf("want %d failed logins and alice's statement:\n%s", len(bad), audit)
	}
	for _, part := range strings.FieldsFunc(strings.Join(append(bad, good), "."), func(r rune) bool { return r == '.' }) {
		if recorded := audit + server.output(); strings.Contains(recorded, part) {
			t.Errorf("%s is in:\n%s", part, recorded)
		}
	}
}

func TestServesWhileTheIssuerIsDown(t *testing.T) {
	s := newShop(t)
	s.SetDown(true)
	server, address := s.serve(t)
	token := must(s.Mint("alice", "sutura", nil))
	expectRefused(t, address, token, "28000")
	server.await(t, `(?s)msg=listening.*(503 Service Unavailable)`)
	s.SetDown(false)
	expectRevenue(t, address, token, plaintext)
}

func TestSingleUserOverTLSWithAuditOnStandardError(t *testing.T) {
	s := newShop(t, "multi-user", "single-user", "audit: audit.jsonl", "tls: {cert: server.crt, key: server.key}",
		"mode: direct, issuer: ISSUER, audience: sutura", "mode: password, password: hunter2")
	certificate := must(compose.NewCertificate(s.folder, "server"))
	server, address := s.serve(t)
	expectRevenue(t, address, "hunter2", "sslmode=verify-full&sslrootcert="+certificate.Cert)
	server.stop(t, os.Interrupt)
	if !strings.Contains(server.output(), `"subject":"single-user"`) || strings.Contains(server.output(), "hunter2") {
		t.Errorf("got:\n%s", server.output())
	}
}

func TestVersion(t *testing.T) {
	if p := start(t, "version"); p.exitCode() != 0 || !strings.HasPrefix(p.output(), "sutura-proxy ") {
		t.Errorf("exit code %d:\n%s", p.exitCode(), p.output())
	}
}
