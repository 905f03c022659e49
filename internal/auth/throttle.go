package auth

import (
	"context"
	"net/netip"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
)

const (
	failuresPerSecond = 5
	failureBurst      = 10
	maxPenalty        = 3 * time.Second
	trackedHosts      = 4096
)

func newFailureLimiter() *rate.Limiter { return rate.NewLimiter(failuresPerSecond, failureBurst) }

// Throttle holds back the answer to a host's failed logins once they come too fast. It never delays a
// good login, so no failure can lock out those who share an address with it.
type Throttle struct {
	inner Authenticator
	hosts *lru.Cache[netip.Addr, *rate.Limiter]
}

// NewThrottle wraps an authenticator.
func NewThrottle(inner Authenticator) *Throttle {
	hosts, _ := lru.New[netip.Addr, *rate.Limiter](trackedHosts) // it fails only for a size below one
	return &Throttle{inner, hosts}
}

// Login implements Authenticator.
func (t *Throttle) Login(ctx context.Context, attempt Attempt) (identity.Caller, error) {
	caller, err := t.inner.Login(ctx, attempt)
	if err != nil {
		t.penalise(ctx, attempt.Client)
	}
	return caller, err
}

func (t *Throttle) penalise(ctx context.Context, client string) {
	address, _ := netip.ParseAddrPort(client) // those that are not IP addresses count as one host
	limiter := newFailureLimiter()
	if known, ok, _ := t.hosts.PeekOrAdd(address.Addr(), limiter); ok {
		limiter = known
	}
	ctx, cancel := context.WithTimeout(ctx, maxPenalty)
	defer cancel()
	if limiter.Wait(ctx) != nil { // the host's turn is further off than that
		<-ctx.Done()
	}
}
