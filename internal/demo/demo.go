// Package demo runs the whole product with nothing installed: generated sources, an issuer, the
// proxy, and a client that asks one question.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sutura-proxy/sutura-proxy/internal/issuer"
	"github.com/sutura-proxy/sutura-proxy/internal/loopback"
	"github.com/sutura-proxy/sutura-proxy/internal/proxy"
)

const (
	subject  = "alice"
	audience = "sutura"
	// The token is worthless once the demo ends, since its issuer's key is only in memory.
	tokenLifetime = 30 * 24 * time.Hour
)

// Run serves on a loopback address until ctx ends, and leaves nothing behind. The tour goes to out,
// and the proxy's warnings to logs.
func Run(ctx context.Context, listen string, out, logs io.Writer) (err error) {
	if host, _, err := net.SplitHostPort(listen); err != nil || !loopback.Host(host) {
		return fmt.Errorf("the demo has no TLS, so it needs a loopback address such as 127.0.0.1:6432, not %q", listen)
	}
	tokens, err := issuer.Start()
	if err != nil {
		return err
	}
	defer tokens.Close()
	folder, err := os.MkdirTemp("", "sutura-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()

	if err := errors.Join(writeSources(ctx, folder), writeSettings(folder, settings{listen, tokens.URL(), audience})); err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(logs, &slog.HandlerOptions{Level: slog.LevelWarn}))
	p, err := proxy.Open(ctx, filepath.Join(folder, configFile), proxy.Options{Log: log})
	if err != nil {
		return err
	}
	defer p.Close()
	return serve(ctx, p, tokens, folder, out)
}

func serve(ctx context.Context, p *proxy.Proxy, tokens *issuer.Issuer, folder string, out io.Writer) error {
	token, err := tokens.Mint(subject, audience, issuer.Claims{"exp": time.Now().Add(tokenLifetime).Unix()})
	if err != nil {
		return err
	}
	if err := p.Listen(); err != nil {
		return err
	}
	login := url.URL{Scheme: "postgres", User: url.UserPassword(subject, token), Host: p.Addr().String(),
		Path: "sutura", RawQuery: "sslmode=disable"}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return p.Serve(ctx) })
	group.Go(func() error { return tour(ctx, login.String(), folder, out) })
	return group.Wait()
}
