package broker_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/broker"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
)

// slowSupplier takes a second of synctest's clock, and its tokens last ten minutes.
type slowSupplier struct{ calls int }

func (s *slowSupplier) Token(ctx context.Context, _ identity.Caller, _ string) (identity.Caller, error) {
	s.calls++
	time.Sleep(time.Second)
	return identity.Caller{Expiry: time.Now().Add(10 * time.Minute)}, ctx.Err()
}

func TestATokenIsRenewedOnlyIfTheNextCouldLastLonger(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		supplier := &slowSupplier{}
		cache, caller := broker.NewCache(supplier), identity.Caller{Expiry: time.Now().Add(15 * time.Minute)}
		for i, step := range []struct {
			wait  time.Duration
			calls int
		}{{0, 1}, {6 * time.Minute, 1}, {2 * time.Minute, 2}, {6 * time.Minute, 2}} {
			time.Sleep(step.wait)
			if holder := must(cache.Token(t.Context(), caller, "db")); holder.Expired() || supplier.calls != step.calls {
				t.Errorf("step %d: %d exchanges, want %d", i, supplier.calls, step.calls)
			}
		}
	})
}

func TestOneCallersCancelFailsNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		supplier := &slowSupplier{}
		cache, caller := broker.NewCache(supplier), identity.Caller{Expiry: time.Now().Add(time.Hour)}
		impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		_, first := cache.Token(impatient, caller, "db")
		_, second := cache.Token(t.Context(), caller, "db")
		if !errors.Is(first, context.DeadlineExceeded) || second != nil || supplier.calls != 1 {
			t.Errorf("got %v and %v, after %d exchanges", first, second, supplier.calls)
		}
	})
}
