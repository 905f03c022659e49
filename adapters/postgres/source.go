// Package postgres is the adapter for PostgreSQL sources.
package postgres

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
)

// Source is one database of one server.
type Source struct {
	capabilities adapters.Capabilities
	pool         *pool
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
	capabilities := adapters.Capabilities{Dialect: Dialect(), Impersonation: []identity.Method{identity.OAuth, identity.Declared}}
	if server.TLSConfig != nil {
		capabilities.Impersonation = append(capabilities.Impersonation, identity.TokenPassword)
	}
	dial := func(ctx context.Context, as identity.Credential) (*pgconn.PgConn, error) {
		return connect(ctx, server, as)
	}
	return &Source{capabilities, newPool(cmp.Or(config.MaxConnections, defaultConnections), dial)}, nil
}

// Capabilities implements adapters.Source.
func (s *Source) Capabilities() adapters.Capabilities { return s.capabilities }

// Run implements adapters.Source.
func (s *Source) Run(ctx context.Context, as identity.Credential, leg adapters.Leg, sink rows.Sink) error {
	return s.decode(ctx, as, leg, sink)
}

// Verify implements adapters.Source.
func (s *Source) Verify(ctx context.Context, as identity.Verification, leg adapters.Leg, sink rows.Sink) error {
	return s.decode(ctx, verifier(as), leg, sink)
}

// verifier logs in as a shared identity does, so no impersonated leg can borrow its connection.
func verifier(as identity.Verification) identity.Credential {
	return identity.Credential{Mode: identity.Shared, Login: as.Login}
}

// Relay implements adapters.Relayer.
func (s *Source) Relay(ctx context.Context, as identity.Credential, leg adapters.Leg, formats []rows.Format, row func(cells [][]byte) error) error {
	return s.ask(ctx, as, leg.Deadline, query{leg.Statement, formats, row})
}

// Close ends the idle connections, and waits for cancelled statements to stop at the source.
// A connection in use is closed when its statement ends.
func (s *Source) Close() { s.pool.close() }

func (s *Source) decode(ctx context.Context, as identity.Credential, leg adapters.Leg, sink rows.Sink) error {
	decoder := rows.NewDecoder(leg.Statement.Columns, sink)
	if err := s.ask(ctx, as, leg.Deadline, query{leg.Statement, []rows.Format{rows.Binary}, decoder.Row}); err != nil {
		return err
	}
	return decoder.Flush()
}

// ask runs a query on a pooled connection. The server may have closed one while it was idle.
// Checking first would cost every leg a round trip, so a query that never began is sent again.
func (s *Source) ask(ctx context.Context, as identity.Credential, deadline time.Time, q query) error {
	ctx, cancel := adapters.Until(ctx, deadline, adapters.ErrDeadline)
	defer cancel()
	ctx, cancel = adapters.Until(ctx, as.Expiry, errExpired)
	defer cancel()
	for {
		c, err := s.pool.acquire(ctx, as)
		if err != nil {
			return err
		}
		reused, uncut := c.reused, c.cutAtExpiry()
		end, err := q.run(ctx, c)
		s.pool.release(c, uncut() && end == ready)
		if end != neverBegan || !reused {
			return err
		}
	}
}

var errExpired = refusal.New(refusal.CredentialUnavailable, "your credential expired before the source had answered").WithHint("Ask again.")
