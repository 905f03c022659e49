// Command demo-identity shows people getting different totals from one statement: a real OIDC provider
// exchanges their tokens, and PostgreSQL 18 checks each and applies its own row-level security.
package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/combine"
	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/compose/provider"
	"github.com/sutura-proxy/sutura-proxy/internal/proxy"
)

const question = "select revenue from orders"

//go:embed sales.sql catalog.yaml sutura.yaml
var files embed.FS

func main() {
	combine.ServeIfWorker()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "demo-identity:", err)
		os.Exit(1)
	}
}

type demo struct {
	tokens *provider.Provider
	source *compose.Server
	folder string
}

func run(ctx context.Context) (err error) {
	tokens, err := provider.Start()
	if err != nil {
		return err
	}
	defer tokens.Close()
	source, stop, err := compose.StartOAuth(tokens)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stop()) }()
	d := demo{tokens, source, filepath.Join(source.Home, "demo")} // removed with the server's data
	if err := d.setUp(ctx); err != nil {
		return err
	}
	p, err := proxy.Open(ctx, filepath.Join(d.folder, "sutura.yaml"), proxy.Options{})
	if err != nil {
		return err
	}
	defer p.Close()
	if err := p.Listen(); err != nil {
		return err
	}
	serving, shutDown := context.WithCancel(ctx)
	toured := make(chan error, 1)
	go func() {
		defer shutDown()
		toured <- d.tour(ctx, p.Addr().String())
	}()
	return errors.Join(p.Serve(serving), <-toured)
}

func (d demo) setUp(ctx context.Context) error {
	err := errors.Join(os.CopyFS(d.folder, files), os.Setenv("DEMO_ISSUER", d.tokens.URL()),
		os.Setenv("DEMO_CLIENT_SECRET", provider.Secret), os.Setenv("DEMO_SALES", d.source.URL("sales")))
	if err != nil {
		return err
	}
	said, err := d.psql(ctx, "", "--set=ON_ERROR_STOP=1", "-U", compose.Superuser, "-c", "create database sales", "-c", `\connect sales`,
		"-f", filepath.Join(d.folder, "sales.sql"), d.source.URL("postgres"))
	if err != nil {
		return fmt.Errorf("%w: %s", err, said)
	}
	return nil
}

func (d demo) tour(ctx context.Context, address string) error {
	fmt.Printf("Each person asks, with their own token as the password:\n\n    %s\n", question)
	for _, person := range []string{"alice", "bob", "carol"} {
		token, err := d.tokens.Token(person, nil)
		if err != nil {
			return err
		}
		said, err := d.psql(ctx, token, "-c", question, "postgres://"+person+"@"+address+"/sutura")
		if err != nil && person != "carol" { // who has no grant
			return fmt.Errorf("%w: %s", err, said)
		}
		fmt.Printf("\n%s:\n    %s\n", person, strings.ReplaceAll(strings.TrimSpace(said), "\n", "\n    "))
	}
	log, err := d.source.Log()
	logins := regexp.MustCompile(`connection authenticated: identity=.* method=oauth`).FindAllString(log, -1)
	fmt.Printf("\nPostgreSQL's own log:\n    %s\n", strings.Join(logins, "\n    "))
	return err
}

func (d demo) psql(ctx context.Context, password string, arguments ...string) (string, error) {
	command := exec.CommandContext(ctx, d.source.Psql, append([]string{"-XqAt"}, arguments...)...)
	command.Env = []string{"PGPASSWORD=" + password}
	said, err := command.CombinedOutput()
	return string(said), err
}
