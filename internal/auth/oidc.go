package auth

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/sync/singleflight"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/loopback"
)

const (
	issuerTimeout = 10 * time.Second
	// keyLifetime bounds how long a withdrawn key is trusted. go-oidc alone keeps a key until some
	// token fails to verify.
	keyLifetime = 15 * time.Minute
)

// asymmetric are the algorithms with which only the issuer can sign.
var asymmetric = []string{
	oidc.RS256, oidc.RS384, oidc.RS512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA,
}

// OIDC admits the holder of a token that one issuer signed for one audience.
type OIDC struct {
	issuer, audience string
	client           *http.Client
	discoveries      singleflight.Group
	current          atomic.Pointer[verifier]
}

type verifier struct {
	*oidc.IDTokenVerifier
	until time.Time
}

// NewOIDC makes no request, so an issuer that is down fails only the logins made meanwhile.
func NewOIDC(issuer, audience string) *OIDC {
	client := &http.Client{Timeout: issuerTimeout, Transport: protectedTransport{}}
	return &OIDC{issuer: issuer, audience: audience, client: client}
}

// Login implements Authenticator.
func (o *OIDC) Login(ctx context.Context, token identity.Secret) (identity.Caller, error) {
	v, err := o.verifier(ctx)
	if err != nil {
		return identity.Caller{}, issuerUnavailable(err)
	}
	verified, err := v.Verify(ctx, token.Reveal())
	if err != nil {
		return identity.Caller{}, o.explain(err, token)
	}
	return callerOf(verified, token)
}

// MisnamedError is Discover's error for an issuer that answers under another name. No login can work.
type MisnamedError = oidc.IssuerMismatchError

// Discover finds the issuer ahead of the first login.
func (o *OIDC) Discover(ctx context.Context) error {
	_, err := o.verifier(ctx)
	return err
}

// verifier shares one discovery between the logins that wait for it, and keeps no failure.
func (o *OIDC) verifier(ctx context.Context) (*verifier, error) {
	if v := o.current.Load(); v != nil && time.Now().Before(v.until) {
		return v, nil
	}
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case result := <-o.discoveries.DoChan("", func() (any, error) { return nil, o.discover() }):
		return o.current.Load(), result.Err
	}
}

func (o *OIDC) discover() error {
	provider, err := oidc.NewProvider(oidc.ClientContext(context.Background(), o.client), o.issuer)
	if err != nil {
		return err
	}
	checks := &oidc.Config{ClientID: o.audience, SupportedSigningAlgs: asymmetric}
	o.current.Store(&verifier{provider.Verifier(checks), time.Now().Add(keyLifetime)})
	return nil
}

// Protected reports whether nobody on the network can change what a URL serves.
func Protected(u *url.URL) bool {
	return u.Scheme == "https" && u.Host != "" || u.Scheme == "http" && loopback.Host(u.Hostname())
}

// protectedTransport holds the key set's URL, and every redirect, to the same rule as the issuer's.
type protectedTransport struct{}

func (protectedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !Protected(request.URL) {
		return nil, errors.New("an issuer must use https, except on loopback")
	}
	return http.DefaultTransport.RoundTrip(request)
}
