package pgwire

import (
	"cmp"
	"context"
	"encoding/binary"
	"io"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/session"
)

// The codes that take the place of a version in a start-up packet.
const (
	cancelCode = 80877102
	sslCode    = 80877103
	gssCode    = 80877104
)

var errPlaintext = refusal.Mistake(refusal.InvalidAuthorization, "this server accepts only TLS connections").
	WithHint("Connect with sslmode=verify-full or sslmode=require. The token was not asked for.")

// start takes a connection from its first byte to its first ReadyForQuery.
func (c *conn) start() error {
	deadline := time.Now().Add(cmp.Or(c.server.StartupTimeout, time.Minute))
	c.setReadDeadline(deadline)
	c.out.deadline = deadline
	if err := c.socket.SetWriteDeadline(deadline); err != nil { // for the writes of a TLS handshake
		return err
	}
	greeting, err := c.negotiate()
	if err != nil {
		return err
	}
	if c.policy.required && !c.encrypted() {
		return errPlaintext
	}
	if err := c.login(greeting, deadline); err != nil {
		return err
	}
	c.setReadDeadline(time.Time{})
	c.out.endAnswer()
	c.out.send(&pgproto3.AuthenticationOk{})
	c.report()
	c.out.send(&pgproto3.BackendKeyData{ProcessID: c.id, SecretKey: c.newKey(greeting.version)})
	return c.ready()
}

// negotiate answers requests for encryption, each at most once, until the client's greeting comes.
func (c *conn) negotiate() (greeting, error) {
	if err := c.acceptDirectTLS(); err != nil {
		return greeting{}, err
	}
	var askedSSL, askedGSS bool
	for {
		packet, err := c.in.packet(maxStartup)
		if err != nil {
			return greeting{}, err
		}
		if len(packet) < 4 {
			return greeting{}, violation("invalid length of startup packet")
		}
		switch code := binary.BigEndian.Uint32(packet); {
		case code == cancelCode:
			c.server.cancelRequest(packet)
			err = io.EOF
		case code == sslCode && !askedSSL:
			askedSSL, err = true, c.answerSSLRequest()
		case code == gssCode && !askedGSS:
			askedGSS, err = true, c.answerByte('N')
		default:
			return parseGreeting(code, packet[4:])
		}
		if err != nil {
			return greeting{}, err
		}
	}
}

func (c *conn) login(g greeting, deadline time.Time) error {
	if g.version > pgproto3.ProtocolVersion32 || len(g.extensions) > 0 {
		// Despite its name, the field holds the whole version.
		newest := min(g.version, pgproto3.ProtocolVersion32)
		c.out.send(&pgproto3.NegotiateProtocolVersion{NewestMinorProtocol: newest, UnrecognizedOptions: g.extensions})
	}
	password, err := c.askPassword()
	if err != nil {
		return err
	}
	login := session.Login{Password: password, Database: g.database, Client: c.socket.RemoteAddr().String(), Settings: g.settings}
	return c.work(func(ctx context.Context) (err error) {
		ctx, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		c.session, err = c.server.Sessions.Open(ctx, login)
		return err
	})
}

func (c *conn) askPassword() (identity.Secret, error) {
	c.out.send(&pgproto3.AuthenticationCleartextPassword{})
	if err := c.out.flush(); err != nil {
		return identity.Secret{}, err
	}
	kind, body, err := c.in.message(maxPassword)
	if err != nil {
		return identity.Secret{}, err
	}
	var message pgproto3.PasswordMessage
	switch {
	case kind == 'X':
		return identity.Secret{}, io.EOF
	case kind != 'p' || message.Decode(body) != nil:
		return identity.Secret{}, violation("expected password response, got message type %d", kind)
	}
	return identity.NewSecret(message.Password), nil
}
