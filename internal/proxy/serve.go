package proxy

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
	"github.com/sutura-proxy/sutura-proxy/pgwire"
)

// shutdownGrace is how long running statements may go on, within the ten seconds that a container gets.
const shutdownGrace = 5 * time.Second

// Listen takes the config's address.
func (p *Proxy) Listen() error {
	listener, err := net.Listen("tcp", p.config.Listen.Value)
	if err != nil {
		return yamlfile.Problem{
			Position: p.config.Listen.Position,
			Message:  fmt.Sprintf("the address cannot be used: %v", err),
			Fix:      "Set listen to a free port on one of this machine's addresses.",
		}
	}
	p.listener = listener
	p.onClose(func() { _ = listener.Close() })
	p.log.Info("listening", "address", listener.Addr().String(), "tls", p.config.TLS != nil)
	return nil
}

// Addr is where the proxy listens, after Listen.
func (p *Proxy) Addr() net.Addr { return p.listener.Addr() }

// Serve answers clients, after Listen. When ctx ends it closes their sessions and returns nil.
func (p *Proxy) Serve(ctx context.Context) (err error) {
	server := &pgwire.Server{Sessions: p.sessions, Logger: p.log, TLS: p.config.TLS}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(p.listener) }()
	select {
	case <-ctx.Done():
	case err = <-failed:
	}
	p.log.Info("shutting down")
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		p.log.Warn("statements that were still running have been cancelled")
	}
	return err
}
