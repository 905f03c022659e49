// Package issuer is a small OIDC issuer on loopback, for the demo and for tests. It publishes its
// keys, and only the process that started it can mint a token.
package issuer

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

const algorithm = jose.ES256

// Issuer serves discovery and keys until it is closed.
type Issuer struct {
	url        string
	server     *http.Server
	key        atomic.Pointer[jose.JSONWebKey]
	down       atomic.Bool
	routes     *http.ServeMux
	keyFetches atomic.Int64
}

// Claims are a token's claims, by name.
type Claims map[string]any

// Start serves on a port that the system picks.
func Start() (*Issuer, error) {
	i := &Issuer{}
	if err := i.Rotate(); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the issuer: %w", err)
	}
	i.url = "http://" + listener.Addr().String()
	i.routes = http.NewServeMux()
	i.routes.Handle("GET /.well-known/openid-configuration", i.document(i.discovery))
	i.routes.Handle("GET /keys", i.document(i.keys))
	i.server = &http.Server{Handler: i.routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = i.server.Serve(listener) }()
	return i, nil
}

// URL is the issuer's name, and where it is found.
func (i *Issuer) URL() string { return i.url }

// Mint signs a token that lasts an hour. The extra claims add to the standard ones or replace them,
// and a nil removes one.
func (i *Issuer) Mint(subject, audience string, extra Claims) (string, error) {
	now := time.Now()
	claims := Claims{"iss": i.url, "sub": subject, "aud": audience, "iat": now.Unix(), "exp": now.Add(time.Hour).Unix()}
	maps.Copy(claims, extra)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: i.key.Load()}, nil)
	if err != nil {
		return "", fmt.Errorf("minting a token: %w", err)
	}
	return jwt.Signed(signer).Claims(map[string]any(claims)).Serialize()
}

// Rotate signs with a new key from now on, and withdraws the old one.
func (i *Issuer) Rotate() error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return fmt.Errorf("making the issuer's key: %w", err)
	}
	i.key.Store(&jose.JSONWebKey{Key: key, KeyID: rand.Text()[:8], Algorithm: string(algorithm), Use: "sig"})
	return nil
}

// SetDown starts or ends an outage, during which every request gets status 503.
func (i *Issuer) SetDown(down bool) { i.down.Store(down) }

// ServeTokens gives the issuer a token endpoint, once.
func (i *Issuer) ServeTokens(handler http.HandlerFunc) { i.routes.Handle("POST /token", handler) }

// KeyFetches counts the times that the keys were served.
func (i *Issuer) KeyFetches() int64 { return i.keyFetches.Load() }

// Close stops serving.
func (i *Issuer) Close() { _ = i.server.Close() }

func (i *Issuer) discovery() any {
	return map[string]any{
		"issuer":                                i.url,
		"jwks_uri":                              i.url + "/keys",
		"token_endpoint":                        i.url + "/token",
		"id_token_signing_alg_values_supported": []jose.SignatureAlgorithm{algorithm},
	}
}

func (i *Issuer) keys() any {
	i.keyFetches.Add(1)
	return jose.JSONWebKeySet{Keys: []jose.JSONWebKey{i.key.Load().Public()}}
}

func (i *Issuer) document(content func() any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if i.down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(content())
	}
}
