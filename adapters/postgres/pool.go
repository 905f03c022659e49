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
	defaultConnections = 32
	maxIdleTime        = 5 * time.Minute
	// expiryGrace is how long a cancel has to end a statement, once its credential has expired.
	expiryGrace = time.Second
)

var errClosed = refusal.New(refusal.SourceUnavailable, "the proxy is shutting down")

// owner is the one credential that may use a connection. The password is part of it, so that a wrong
// one never borrows a connection that the right one opened.
type owner struct {
	subject  string // empty for a shared identity
	method   identity.Method
	expiry   int64
	user     string
	password [sha256.Size]byte
}

func ownerOf(as identity.Credential) owner {
	o := owner{method: as.Method, expiry: as.Expiry.UnixMicro(), user: as.Login.User, password: sha256.Sum256([]byte(as.Login.Password.Reveal()))}
	if as.Mode != identity.Shared {
		o.subject = as.Subject
	}
	return o
}

type connection struct {
	*pgconn.PgConn
	owner  owner
	secret identity.Secret // to scrub from what the server says
	until  time.Time       // its credential's expiry; zero for never
	reused bool
	expiry *time.Timer // runs while the connection is idle
}

func (c *connection) idleTime() time.Duration {
	if c.until.IsZero() {
		return maxIdleTime
	}
	return min(maxIdleTime, time.Until(c.until))
}

// cutAtExpiry closes the socket of a statement that a cancel cannot end: one whose server is waiting to
// write rows that a slow caller has not taken.
func (c *connection) cutAtExpiry() (stop func() bool) {
	if c.until.IsZero() {
		return func() bool { return true }
	}
	socket := c.Conn()
	return time.AfterFunc(time.Until(c.until)+expiryGrace, func() { _ = socket.Close() }).Stop
}

type dialer func(context.Context, identity.Credential) (*pgconn.PgConn, error)

// pool holds a source's connections. One bound covers every login, which pgxpool cannot do: a login
// that needs room takes it from the connection that has been idle longest.
type pool struct {
	dial    dialer
	busy    *queue // a place for each connection that is not idle, until the server has let go of it
	leaving sync.WaitGroup

	mu     sync.Mutex
	idle   []*connection // the oldest first
	closed bool
}

func newPool(size int, dial dialer) *pool {
	return &pool{dial: dial, busy: newQueue(size)}
}

// acquire waits for a connection of the credential's own.
func (p *pool) acquire(ctx context.Context, as identity.Credential) (*connection, error) {
	if err := p.busy.enter(ctx, as.Subject); err != nil {
		return nil, err
	}
	c, err := p.open(ctx, as)
	if err != nil {
		p.busy.leave()
	}
	return c, err
}

func (p *pool) open(ctx context.Context, as identity.Credential) (*connection, error) {
	owner := ownerOf(as)
	c, err := p.takeIdle(owner)
	switch {
	case err != nil:
		return nil, err
	case c != nil && c.owner == owner:
		return c, nil
	case c != nil:
		disconnect(c.PgConn)
	}
	conn, err := p.dial(ctx, as)
	if err != nil {
		return nil, err
	}
	return &connection{PgConn: conn, owner: owner, secret: as.Login.Password, until: as.Expiry}, nil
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
	if len(p.idle) > p.busy.free() {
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
		p.busy.leave()
	}
	switch {
	case p.closed:
		go discard()
	case !reusable:
		p.leaving.Go(discard)
	default:
		c.reused, c.expiry = true, time.AfterFunc(c.idleTime(), func() { p.expire(c) })
		p.idle = append(p.idle, c)
		p.busy.leave()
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
