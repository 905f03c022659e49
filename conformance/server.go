package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"path/filepath"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/issuer"
	"github.com/sutura-proxy/sutura-proxy/internal/proxy"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/legs"
)

const audience = "sutura"

// Options are how a test's proxy differs from the default.
type Options struct {
	Passes legs.Passes
	Config Settings // top-level keys
}

// Server is the proxy, in this process and on loopback. TestMain must start with combine.ServeIfWorker.
type Server struct {
	Address string
	issuer  *issuer.Issuer
}

// Serve runs a proxy over the site until the test ends.
func (s Site) Serve(t testing.TB, options Options) *Server {
	t.Helper()
	server, err := s.Boot(t, options)
	must(t, err)
	return server
}

// Boot is Serve for a test that expects the boot checks to fail.
func (s Site) Boot(t testing.TB, options Options) (*Server, error) {
	t.Helper()
	tokens, err := issuer.Start()
	must(t, err)
	t.Cleanup(tokens.Close)
	log := slog.New(slog.NewTextHandler(faults{t}, nil))
	p, err := proxy.Open(t.Context(), s.WriteConfig(t, tokens.URL(), options.Config), proxy.Options{Passes: options.Passes, Log: log})
	if err != nil {
		return nil, err
	}
	t.Cleanup(p.Close)
	must(t, p.Listen())
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- p.Serve(ctx) }()
	t.Cleanup(func() {
		stop()
		must(t, <-served)
	})
	return &Server{Address: p.Addr().String(), issuer: tokens}, nil
}

// faults logs the causes of internal errors, which the caller is not told.
type faults struct{ testing.TB }

func (f faults) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte(refusal.InternalError)) {
		f.Log(string(line))
	}
	return len(line), nil
}

// WriteConfig returns the path of a config that serves the site on loopback, with audit on.
func (s Site) WriteConfig(t testing.TB, issuerURL string, extra Settings) string {
	config := Settings{
		"mode": "multi-user", "listen": "127.0.0.1:0", "sources": s.Sources,
		"catalog": writeFile(t, "catalog.yaml", s.Catalog), "audit": filepath.Join(t.TempDir(), "audit.jsonl"),
		"auth": Settings{"mode": "direct", "issuer": issuerURL, "audience": audience},
	}
	maps.Copy(config, extra)
	text, err := json.MarshalIndent(config, "", "  ")
	must(t, err)
	return writeFile(t, "sutura.yaml", string(text))
}

// Token is the password of a caller who is in the groups.
func (s *Server) Token(t testing.TB, groups ...string) string {
	t.Helper()
	return s.TokenOf(t, "alice", groups...)
}

// TokenOf is Token for a given subject.
func (s *Server) TokenOf(t testing.TB, subject string, groups ...string) string {
	t.Helper()
	token, err := s.issuer.Mint(subject, audience, issuer.Claims{"groups": append([]string{"staff"}, groups...)})
	must(t, err)
	return token
}

// URL logs such a caller in.
func (s *Server) URL(t testing.TB, groups ...string) string {
	return "postgres://alice:" + s.Token(t, groups...) + "@" + s.Address + "/metrics?sslmode=disable"
}

// Connect opens such a caller's session.
func (s *Server) Connect(t testing.TB, groups ...string) *Client {
	t.Helper()
	return connect(t, s.URL(t, groups...))
}
