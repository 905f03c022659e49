package pgwire

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"runtime/debug"
	"sync"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/session"
)

// conn is one client. Its own goroutine does all the work; others may only interrupt it.
type conn struct {
	server *Server
	id     uint32
	socket net.Conn // beneath any TLS
	entrance
	in  reader
	out writer

	session  *session.Session
	skipping bool // an extended message has failed, and the rest are ignored until Sync

	mu       sync.Mutex
	key      []byte                  // what a cancel request must show; nil until login
	cancel   context.CancelCauseFunc // ends the work in hand; nil when there is none
	draining bool
	wasCut   bool
}

func newConn(server *Server, id uint32, socket net.Conn, by entrance) *conn {
	return &conn{
		server: server, id: id, socket: socket, entrance: by,
		in:  reader{Reader: bufio.NewReader(socket)},
		out: writer{stream: socket},
	}
}

func (c *conn) logger() *slog.Logger {
	return c.server.Logger.With("client", c.socket.RemoteAddr().String())
}

func (c *conn) serve() {
	defer func() { _ = c.out.stream.Close() }()
	defer c.contain()
	err := c.start()
	if c.session != nil {
		defer c.session.Close()
	}
	for err == nil {
		err = c.next()
	}
	c.end(err)
}

// contain keeps a panic from ending any session but this one.
func (c *conn) contain() {
	if fault := recover(); fault != nil {
		c.logger().Error("a session panicked", "panic", fault, "stack", string(debug.Stack()))
		c.out.fatal(refusal.Mistake(refusal.InternalError, "internal error"))
	}
}

// end tells the client why, unless the connection itself is what failed.
func (c *conn) end(err error) {
	known, tellable := errors.AsType[*refusal.Error](err)
	switch {
	case tellable:
		c.logger().Info("connection ended", "sqlstate", known.Code)
		c.out.fatal(known)
	case errors.Is(err, io.EOF):
	case c.isDraining():
		c.out.fatal(errShutdown)
	default:
		c.logger().Debug("connection lost", "error", err)
	}
}

// next handles one message. Its error ends the connection.
func (c *conn) next() error {
	kind, body, err := c.in.message(maxMessage)
	if err != nil {
		return err
	}
	switch kind {
	case 'X':
		return io.EOF
	case 'S':
		c.skipping = false
		return c.ready()
	case 'H':
		return c.out.flush()
	case 'd', 'c', 'f': // the protocol has these ignored outside COPY FROM, which is refused
		return nil
	case 'Q', 'F', 'P', 'B', 'D', 'E', 'C':
		if c.skipping {
			return nil
		}
		return c.conclude(kind, c.request(kind, body))
	default:
		return violation("invalid frontend message type %d", kind)
	}
}

// conclude reports the outcome of a request.
func (c *conn) conclude(kind byte, failure error) error {
	c.out.endAnswer()
	if errors.Is(failure, identity.ErrExpired) {
		return failure
	}
	if failure != nil {
		c.out.send(errorResponse("ERROR", refusal.From(failure)))
	}
	switch {
	case kind == 'Q' || kind == 'F':
		return c.ready()
	case failure != nil:
		c.skipping = true
		return c.out.flush()
	default:
		return c.out.flushIfFull()
	}
}

var statusLetters = map[session.Status]byte{session.Idle: 'I', session.InBlock: 'T', session.Failed: 'E'}

func (c *conn) ready() error {
	c.session.Sync()
	c.report()
	c.out.send(&pgproto3.ReadyForQuery{TxStatus: statusLetters[c.session.Status()]})
	return c.out.flush()
}

func (c *conn) report() {
	for _, setting := range c.session.Reports() {
		c.out.send(&pgproto3.ParameterStatus{Name: setting.Name, Value: setting.Value})
	}
}

func violation(format string, args ...any) error {
	return refusal.Mistake(refusal.ProtocolViolation, format, args...)
}
