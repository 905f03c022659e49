package auth_test

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/auth"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/issuer"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

func TestUnknownKeysAreFetchedAtABoundedRate(t *testing.T) {
	i, oidc := start(t)
	stranger, _ := start(t)
	began := time.Now()
	for range 100 {
		rotate(t, stranger)
		refused(t, oidc, mint(t, stranger, issuer.Claims{"iss": i.URL()}), refusal.InvalidPassword, "none of the issuer's keys")
	}
	admitted(t, oidc, mint(t, i, nil))
	if allowed := 4 + int64(time.Since(began)/(5*time.Second)); i.KeyFetches() > allowed {
		t.Errorf("the keys were fetched %d times, want at most %d", i.KeyFetches(), allowed)
	}
}

// The clock here is synctest's, so the durations are exact.
func TestOnlyFailuresAreThrottled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		throttle := auth.NewThrottle(auth.NewPassword(identity.NewSecret("right")))
		try := func(client, password string) time.Duration {
			began := time.Now()
			if _, err := throttle.Login(t.Context(), auth.Attempt{Password: identity.NewSecret(password), Client: client}); (err == nil) != (password == "right") {
				t.Errorf("%s: got %v", password, err)
			}
			return time.Since(began)
		}
		var flood sync.WaitGroup
		for range 100 {
			flood.Go(func() { try("127.0.0.1:1", "wrong") })
		}
		synctest.Wait()
		good, elsewhere, bad := try("127.0.0.1:2", "right"), try("127.0.0.2:1", "wrong"), try("127.0.0.1:3", "wrong")
		if good != 0 || elsewhere != 0 || bad != 3*time.Second {
			t.Errorf("a good login waited %v, another host's failure %v, and this host's %v", good, elsewhere, bad)
		}
		flood.Wait()
	})
}
