package auth

import (
	"context"
	"errors"
	"net/url"
	"sync/atomic"

	"golang.org/x/time/rate"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// Services lets the declared clients log in with their id as the user and their secret as the
// password. The proxy gets their token from the issuer, and checks it as it does any other.
type Services struct {
	tokens   *OIDC
	services map[string]*service
}

type service struct {
	client  *Client
	form    url.Values
	guesses *rate.Limiter
	proven  atomic.Pointer[identity.Secret] // the last secret that the issuer accepted
}

// NewServices takes, for each client id, the OAuth scopes to ask for.
func NewServices(tokens *OIDC, scopes map[string]string) *Services {
	s := &Services{tokens, map[string]*service{}}
	for id, scope := range scopes {
		form := url.Values{"audience": {tokens.policy.Audience}}
		if scope != "" {
			form.Set("scope", scope)
		}
		s.services[id] = &service{client: tokens.provider.Client(id), form: form, guesses: newFailureLimiter()}
	}
	return s
}

// Login implements Authenticator.
func (s *Services) Login(ctx context.Context, attempt Attempt) (identity.Caller, error) {
	service, declared := s.services[attempt.User]
	if !declared {
		return s.tokens.Login(ctx, attempt)
	}
	token, err := service.token(ctx, attempt.Password)
	if errors.Is(err, ErrDenied) {
		return identity.Caller{}, refusal.Mistake(refusal.InvalidPassword, "the issuer refused the service's client id and secret").Because(err)
	} else if err != nil {
		return identity.Caller{}, issuerUnavailable(err)
	}
	caller, err := s.tokens.Login(ctx, Attempt{Password: token})
	if err != nil {
		return identity.Caller{}, err
	}
	caller.Service = attempt.User
	return caller, nil
}

// token paces the secrets that the issuer has not accepted before, so that nobody guesses through the
// proxy at speed, and the right secret does not wait behind them.
func (s *service) token(ctx context.Context, secret identity.Secret) (identity.Secret, error) {
	if proven := s.proven.Load(); proven == nil || !proven.Equal(secret) {
		if err := s.guesses.Wait(ctx); err != nil {
			return identity.Secret{}, err
		}
	}
	token, err := s.client.Grant(ctx, secret, s.form)
	if err == nil {
		s.proven.Store(&secret)
	}
	return token, err
}
