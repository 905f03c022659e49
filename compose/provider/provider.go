// Package provider is an OIDC provider on loopback, for tests and trials. zitadel/oidc does the protocol:
// discovery, the code and device flows, refresh, client credentials and RFC 8693 token exchange.
// Its sign-in page asks for a name and believes it.
package provider

import (
	"crypto/rand"
	"crypto/rsa"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"github.com/zitadel/oidc/v3/pkg/crypto"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"
)

// The registered clients.
const (
	Proxy     = "sutura"    // exchanges tokens; also the audience of every token that a login gives
	Desktop   = "desktop"   // public; signs a person in by the code or the device flow
	Dashboard = "dashboard" // gets tokens of its own

	// Secret is that of both confidential clients.
	Secret = "provider-client-secret"
)

// Claims are a token's claims, by name.
type Claims = map[string]any

// Provider serves until it is closed.
type Provider struct {
	server  *httptest.Server
	storage *storage
	down    atomic.Bool
}

// Start serves on a port that the system picks.
func Start() (*Provider, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	p := &Provider{storage: newStorage(key)}
	p.server = httptest.NewServer(p.unlessDown(routes))
	config := &op.Config{
		CodeMethodS256: true, GrantTypeRefreshToken: true,
		DeviceAuthorization: op.DeviceAuthorizationConfig{
			Lifetime: 5 * time.Minute, PollInterval: time.Second, UserFormPath: signInPath, UserCode: op.UserCodeBase20,
		},
	}
	_, _ = rand.Read(config.CryptoKey[:]) // it never fails
	protocol, err := op.NewProvider(config, p.storage, op.StaticIssuer(p.URL()), op.WithAllowInsecure())
	if err != nil {
		p.Close()
		return nil, err
	}
	routes.Handle("/", protocol)
	routes.Handle(signInPath, signInPage{p.storage, op.AuthCallbackURL(protocol)})
	return p, nil
}

// URL is the issuer's name, and where it is found.
func (p *Provider) URL() string { return p.server.URL }

// PublicKey checks the provider's tokens.
func (p *Provider) PublicKey() *rsa.PublicKey { return &p.storage.key.private.PublicKey }

// Token signs what a sign-in would give, without one. The extra claims add to the standard ones or replace them.
func (p *Provider) Token(subject string, extra Claims) (string, error) {
	claims := Claims{"iss": p.URL(), "sub": subject, "aud": Proxy, "jti": rand.Text(), "iat": oidc.NowTime(), "exp": p.storage.expiry().Unix()}
	maps.Copy(claims, extra)
	signer, err := op.SignerFromKey(p.storage.key)
	if err != nil {
		return "", err
	}
	return crypto.Sign(claims, signer)
}

// SetLifetime sets how long the next access tokens last. At first it is ten minutes.
func (p *Provider) SetLifetime(lifetime time.Duration) { p.storage.lifetime.Store(int64(lifetime)) }

// SetDown starts or ends an outage, during which every request gets status 503.
func (p *Provider) SetDown(down bool) { p.down.Store(down) }

// Close stops serving.
func (p *Provider) Close() { p.server.Close() }

func (p *Provider) unlessDown(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if p.down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		next.ServeHTTP(w, r)
	}
}
