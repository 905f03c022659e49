package postgres

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

const (
	maxConnections = 32
	maxIdleTime    = 5 * time.Minute
)

var errClosed = refusal.New(refusal.SourceUnavailable, "the proxy is shutting down")

// owner is the one login that may use a connection. The password is part of it, so that a wrong one
// never borrows a connection that the right one opened.
type owner struct {
	user     string
	password [sha256.Size]byte
}

func ownerOf(login identity.Login) owner {
	return owner{login.User, sha256.Sum256([]byte(login.Password.Reveal()))}
}

type connection struct {
	*pgconn.PgConn
	owner  owner
	reused bool
	expiry *time.Timer // runs while the connection is idle
}

type dialer func(context.Context, identity.Login) (*pgconn.PgConn, error)

// pool holds a source's connections. One bound covers every login, which pgxpool cannot do: a login
// that needs room takes it from the connection that has been idle longest.
type pool struct {
	dial    dialer
	busy    chan struct{} // a token for each connection that is not idle, until the server has let go of it
	leaving sync.WaitGroup

	mu     sync.Mutex
	idle   []*connection // the oldest first
	closed bool
}

func newPool(size int, dial dialer) *pool {
	return &pool{dial: dial, busy: make(chan struct{}, size)}
}

// acquire waits for a connection of the login's own.
func (p *pool) acquire(ctx context.Context, login identity.Login) (*connection, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	select {
	case p.busy <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	c, err := p.open(ctx, login)
	if err != nil {
		<-p.busy
	}
	return c, err
}

func (p *pool) open(ctx context.Context, login identity.Login) (*connection, error) {
	owner := ownerOf(login)
	c, err := p.takeIdle(owner)
	switch {
	case err != nil:
		return nil, err
	case c != nil && c.owner == owner:
		return c, nil
	case c != nil:
		disconnect(c.PgConn)
	}
	conn, err := p.dial(ctx, login)
	if err != nil {
		return nil, err
	}
	return &connection{PgConn: conn, owner: owner}, nil
}

// takeIdle returns the owner's warmest connection, or else one that must close to make room, or nil.
func (p *pool) takeIdle(o owner) (*connection, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errClosed
	}
	for i, c := range slices.Backward(p.idle) {
		if c.owner == o {
			return p.remove(i), nil
		}
	}
	if len(p.busy)+len(p.idle) > cap(p.busy) {
		return p.remove(0), nil
	}
	return nil, nil
}

func (p *pool) remove(i int) *connection {
	c := p.idle[i]
	c.expiry.Stop()
	p.idle = slices.Delete(p.idle, i, i+1)
	return c
}

// release takes a connection back. The caller must not touch it again.
func (p *pool) release(c *connection, reusable bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	discard := func() {
		disconnect(c.PgConn)
		<-p.busy
	}
	switch {
	case p.closed:
		go discard()
	case !reusable:
		p.leaving.Go(discard)
	default:
		c.reused, c.expiry = true, time.AfterFunc(maxIdleTime, func() { p.expire(c) })
		p.idle = append(p.idle, c)
		<-p.busy
	}
}

func (p *pool) expire(c *connection) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.Index(p.idle, c); i >= 0 {
		p.retire(i)
	}
}

func (p *pool) retire(i int) {
	c := p.remove(i)
	p.leaving.Go(func() { disconnect(c.PgConn) })
}

func (p *pool) close() {
	p.mu.Lock()
	p.closed = true
	for len(p.idle) > 0 {
		p.retire(0)
	}
	p.mu.Unlock()
	p.leaving.Wait()
}
