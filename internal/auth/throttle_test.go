package auth_test

import (
	"context"
	"encoding/json"
	"net/http"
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

func TestGuessesAtASecretDoNotHoldUpTheRightOne(t *testing.T) {
	i, oidc := start(t)
	token, asked := mint(t, i, nil), make(chan struct{}, 1000)
	i.ServeTokens(func(w http.ResponseWriter, r *http.Request) {
		if _, secret, _ := r.BasicAuth(); secret != "right" {
			asked <- struct{}{}
			http.Error(w, "no", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(issuer.Claims{"access_token": token})
	})
	services := auth.NewServices(oidc, map[string]string{"board": ""})
	login := func(ctx context.Context, secret string) error {
		_, err := services.Login(ctx, auth.Attempt{User: "board", Password: identity.NewSecret(secret)})
		return err
	}
	began, first := time.Now(), login(t.Context(), "right")
	flooding, stop := context.WithCancel(t.Context())
	var flood sync.WaitGroup
	for range cap(asked) {
		flood.Go(func() { _ = login(flooding, "guess") })
	}
	for range 10 {
		<-asked
	}
	second := login(t.Context(), "right")
	stop()
	flood.Wait()
	if allowed := min(int(5*time.Since(began).Seconds())+1, cap(asked)/2); first != nil || second != nil || len(asked) > allowed {
		t.Errorf("got %v and %v, with %d more guesses at the issuer", first, second, len(asked))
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
