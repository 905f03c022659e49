package proxy_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sutura-proxy/sutura-proxy/compose/provider"
)

const wrongSecret = "wrong-secret"

type client struct {
	*pgconn.PgConn
	*running
}

func (r *running) dial(address net.Addr, user, password string) (client, error) {
	config := must(pgconn.ParseConfig(fmt.Sprintf("postgres://%s@%s/metrics?sslmode=disable", user, address)))
	config.Password = password
	config.OAuthTokenProvider = func(context.Context) (string, error) { return password, nil }
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { r.hear((*pgconn.PgError)(notice)) }
	conn, err := pgconn.ConnectConfig(r.t.Context(), config)
	if err != nil {
		return client{}, errors.New(r.hear(err))
	}
	r.t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return client{conn, r}, nil
}

// as logs in under the user name of another subject, which must count for nothing.
func (r *running) as(subject string, claims provider.Claims) client {
	return must(r.dial(r.Addr(), "bob", must(r.lab.Token(subject, claims))))
}

// hear spells out a message to a client, and keeps it for the search for secrets.
func (r *running) hear(err error) string {
	text := err.Error()
	if said, ok := errors.AsType[*pgconn.PgError](err); ok {
		text = fmt.Sprintf("%s %s: %s | %s | %s", said.Severity, said.Code, said.Message, said.Detail, said.Hint)
	}
	_, _ = fmt.Fprintln(r.said, text)
	return text
}

// ask returns the rows as [[a b] [c d]], or the error.
func (c client) ask(sql string) string {
	result := c.ExecParams(c.t.Context(), sql, nil, nil, nil, nil).Read()
	if result.Err != nil {
		return c.hear(result.Err)
	}
	return fmt.Sprintf("%s", result.Rows)
}

func (c client) expect(sql string, wanted ...string) {
	c.t.Helper()
	expectAll(c.t, c.ask(sql), wanted...)
}

func (c client) expectOwnRows(subject string) {
	c.t.Helper()
	for _, statement := range []string{oneSource, federated} {
		if got, want := c.ask(statement), c.lab.entitlement(c.t, subject, statement); got != want {
			c.t.Errorf("%s got %s, want %s", subject, got, want)
		}
	}
}

// cancelled asks, and sends cancel requests until one ends the statement. Any that overtakes it is lost.
func (c client) cancelled(sql string) string {
	answer := make(chan string)
	go func() { answer <- c.ask(sql) }()
	for {
		select {
		case got := <-answer:
			return got
		case <-time.After(50 * time.Millisecond):
			_ = c.CancelRequest(c.t.Context())
		}
	}
}

// drop asks, and hangs up without an answer.
func (c client) drop(sql string) {
	c.Exec(c.t.Context(), sql)
	time.Sleep(30 * time.Millisecond) // so that it is often at the source by then
	_ = c.Conn().Close()
}
