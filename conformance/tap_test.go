package conformance

import (
	"io"
	"net"
	"net/url"
	"strings"
	"sync"
	"testing"
)

// traffic is what the proxy has sent to its sources.
type traffic struct {
	mu    sync.Mutex
	bytes strings.Builder
}

func (r *traffic) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.bytes.Write(data)
}

// take returns what was sent since the last call.
func (r *traffic) take() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer r.bytes.Reset()
	return r.bytes.String()
}

// tap sends the connections to a site's servers through a recorder.
func tap(t *testing.T, site Site) *traffic {
	sent := &traffic{}
	for _, source := range site.Sources {
		server, err := url.Parse(source["url"].(string))
		must(t, err)
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		t.Cleanup(func() { _ = listener.Close() })
		go forwardAll(listener, server.Host, sent)
		server.Host = listener.Addr().String()
		source["url"] = server.String()
	}
	return sent
}

func forwardAll(listener net.Listener, address string, sent io.Writer) {
	for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
		go forward(client, address, sent)
	}
}

func forward(client net.Conn, address string, sent io.Writer) {
	defer func() { _ = client.Close() }()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, io.TeeReader(client, sent))
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}
