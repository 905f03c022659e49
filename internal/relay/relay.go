// Package relay lets a desktop tool reach the proxy with one short password. It listens on loopback, opens
// a TLS connection for each of the tool's, and swaps the password for a fresh token. It reads nothing
// after the login.
package relay

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/auth"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/loopback"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

const loginTimeout = time.Minute

// Relay joins local tools to one proxy. Every field is required.
type Relay struct {
	Proxy string // its host and port
	TLS   *tls.Config
	Tools auth.Authenticator // checks the short password
	Token func(context.Context) (identity.Secret, error)
	Log   *slog.Logger
}

// Listen refuses any address but loopback, since tools send their password and read their rows in the clear.
func Listen(address string) (net.Listener, error) {
	if host, _, err := net.SplitHostPort(address); err != nil || !loopback.Host(host) {
		return nil, fmt.Errorf("the address must be on loopback, such as 127.0.0.1:6432, and %q is not", address)
	}
	return net.Listen("tcp", address)
}

// Serve relays until ctx ends. It then closes the listener and every connection, and returns nil.
func (r *Relay) Serve(ctx context.Context, listener net.Listener) error {
	var tools sync.WaitGroup
	defer tools.Wait()
	serving, stop := context.WithCancel(ctx)
	defer stop()
	closeAtEnd(serving, listener)
	for {
		tool, err := listener.Accept()
		switch {
		case err == nil:
			tools.Go(func() { r.serve(serving, tool) })
		case ctx.Err() != nil:
			return nil
		default:
			return err
		}
	}
}

func (r *Relay) serve(ctx context.Context, tool net.Conn) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	closeAtEnd(ctx, tool)
	tooSlow := time.AfterFunc(loginTimeout, end)
	proxy, err := r.login(ctx, tool)
	tooSlow.Stop()
	if failure, ok := errors.AsType[*refusal.Error](err); ok {
		r.Log.Warn("a tool could not connect", "error", failure.Error())
		_ = send(tool, fatal(failure))
	}
	if err != nil {
		return
	}
	// Only the end of the proxy's side closes the tool's, so that a last FATAL always reaches it.
	go func() {
		_, _ = io.Copy(proxy, tool)
		_ = proxy.CloseWrite()
	}()
	_, _ = io.Copy(tool, proxy)
}

func (r *Relay) dial(ctx context.Context) (*tls.Conn, error) {
	dialer := tls.Dialer{Config: r.TLS.Clone()}
	dialer.Config.NextProtos = []string{"postgresql"} // direct TLS, with no SSLRequest
	proxy, err := dialer.DialContext(ctx, "tcp", r.Proxy)
	if err != nil {
		return nil, refusal.Mistake(refusal.ConnectionFailure, "there is no verified connection to the proxy: %v", err)
	}
	closeAtEnd(ctx, proxy)
	return proxy.(*tls.Conn), nil
}

func closeAtEnd(ctx context.Context, c io.Closer) { context.AfterFunc(ctx, func() { _ = c.Close() }) }
