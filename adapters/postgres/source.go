// Package postgres is the adapter for PostgreSQL sources.
package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
)

// Source is one database of one server.
type Source struct {
	dialect *render.Dialect
	pool    *pool
}

var (
	_ adapters.Source  = (*Source)(nil)
	_ adapters.Relayer = (*Source)(nil)
)

// Open checks the config and reads its certificates. It makes no connection.
func Open(config Config) (*Source, error) {
	server, err := config.server()
	if err != nil {
		return nil, err
	}
	return &Source{Dialect(), newPool(maxConnections, func(ctx context.Context, login identity.Login) (*pgconn.PgConn, error) {
		return connect(ctx, server, login)
	})}, nil
}

// Capabilities implements adapters.Source.
func (s *Source) Capabilities() adapters.Capabilities {
	return adapters.Capabilities{Dialect: s.dialect}
}

// Run implements adapters.Source.
func (s *Source) Run(ctx context.Context, as identity.Credential, leg adapters.Leg, sink rows.Sink) error {
	return s.decode(ctx, as.Login, leg, sink)
}

// Verify implements adapters.Source.
func (s *Source) Verify(ctx context.Context, as identity.Verification, leg adapters.Leg, sink rows.Sink) error {
	return s.decode(ctx, as.Login, leg, sink)
}

// Relay implements adapters.Relayer.
func (s *Source) Relay(ctx context.Context, as identity.Credential, leg adapters.Leg, formats []rows.Format, row func(cells [][]byte) error) error {
	return s.ask(ctx, as.Login, leg.Deadline, query{leg.Statement, formats, row})
}

// Close ends the idle connections, and waits for cancelled statements to stop at the source.
// A connection in use is closed when its statement ends.
func (s *Source) Close() { s.pool.close() }

func (s *Source) decode(ctx context.Context, login identity.Login, leg adapters.Leg, sink rows.Sink) error {
	decoder := rows.NewDecoder(leg.Statement.Columns, sink)
	if err := s.ask(ctx, login, leg.Deadline, query{leg.Statement, []rows.Format{rows.Binary}, decoder.Row}); err != nil {
		return err
	}
	return decoder.Flush()
}

// ask runs a query on a pooled connection. The server may have closed one while it was idle.
// Checking first would cost every leg a round trip, so a query that never began is sent again.
func (s *Source) ask(ctx context.Context, login identity.Login, deadline time.Time, q query) error {
	ctx, cancel := until(ctx, deadline)
	defer cancel()
	for {
		c, err := s.pool.acquire(ctx, login)
		if err != nil {
			return err
		}
		reused := c.reused
		end, err := q.run(ctx, c.PgConn)
		s.pool.release(c, end == ready)
		if end != neverBegan || !reused {
			return err
		}
	}
}

var errDeadline = refusal.New(refusal.DeadlineExceeded, "the source did not answer before the deadline")

// until leaves alone a context that ends in time, because its cause names the limit that governed.
func until(ctx context.Context, deadline time.Time) (context.Context, context.CancelFunc) {
	if own, ok := ctx.Deadline(); deadline.IsZero() || (ok && !own.After(deadline)) {
		return ctx, func() {}
	}
	return context.WithDeadlineCause(ctx, deadline, errDeadline)
}
