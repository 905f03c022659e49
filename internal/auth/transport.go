package auth

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/time/rate"

	"github.com/sutura-proxy/sutura-proxy/internal/loopback"
)

const (
	issuerTimeout = 10 * time.Second
	// Anyone can send a token with an unknown key id, and each asks for the keys again.
	keyFetchInterval = 5 * time.Second
	keyFetchBurst    = 4
)

var issuerClient = &http.Client{Timeout: issuerTimeout, Transport: protectedTransport{}}

// WithClient makes the oauth2 and oidc packages use only protected URLs, with a time limit.
func WithClient(ctx context.Context) context.Context { return oidc.ClientContext(ctx, issuerClient) }

// Protected reports whether nobody on the network can change what a URL serves.
func Protected(u *url.URL) bool {
	return u.Scheme == "https" && u.Host != "" || u.Scheme == "http" && loopback.Host(u.Hostname())
}

// protectedTransport holds each endpoint, and every redirect, to the same rule as the issuer's URL.
type protectedTransport struct{}

func (protectedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !Protected(request.URL) {
		return nil, errors.New("an issuer must use https, except on loopback")
	}
	return http.DefaultTransport.RoundTrip(request)
}

// pacedTransport fetches one document at a bounded rate. In between it repeats the last outcome, so
// that an unknown key and an outage still look different.
type pacedTransport struct {
	limiter *rate.Limiter

	mu       sync.Mutex
	response []byte
	err      error
}

func newPacedTransport() *pacedTransport {
	return &pacedTransport{limiter: rate.NewLimiter(rate.Every(keyFetchInterval), keyFetchBurst)}
}

func (t *pacedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.limiter.Allow() {
		t.response, t.err = fetch(request)
	}
	if t.err != nil {
		return nil, t.err
	}
	return http.ReadResponse(bufio.NewReader(bytes.NewReader(t.response)), request)
}

func fetch(request *http.Request) ([]byte, error) {
	response, err := issuerClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	return httputil.DumpResponse(response, true)
}
