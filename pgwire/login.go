package pgwire

import (
	"context"
	"io"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/sutura-proxy/sutura-proxy/internal/auth"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/session"
)

// challenge asks a client for its token or password. A listener has one, because the server must
// choose before it hears what the client supports.
type challenge func(*conn) (identity.Secret, error)

func (c *conn) login(g greeting, deadline time.Time) error {
	if g.version > pgproto3.ProtocolVersion32 || len(g.extensions) > 0 {
		// Despite its name, the field holds the whole version.
		newest := min(g.version, pgproto3.ProtocolVersion32)
		c.out.send(&pgproto3.NegotiateProtocolVersion{NewestMinorProtocol: newest, UnrecognizedOptions: g.extensions})
	}
	password, err := c.challenge(c)
	if err != nil {
		return err
	}
	attempt := auth.Attempt{User: g.user, Password: password, Client: c.socket.RemoteAddr().String()}
	return c.work(func(ctx context.Context) (err error) {
		ctx, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		c.session, err = c.server.Sessions.Open(ctx, session.Login{Attempt: attempt, Database: g.database, Settings: g.settings})
		return err
	})
}

func (c *conn) askPassword() (identity.Secret, error) {
	var answer pgproto3.PasswordMessage
	err := c.ask(&pgproto3.AuthenticationCleartextPassword{}, &answer)
	return identity.NewSecret(answer.Password), err
}

// ask makes one round trip of a login.
func (c *conn) ask(question pgproto3.BackendMessage, answer pgproto3.FrontendMessage) error {
	c.out.send(question)
	if err := c.out.flush(); err != nil {
		return err
	}
	switch kind, body, err := c.in.message(maxPassword); {
	case err != nil:
		return err
	case kind == 'X':
		return io.EOF
	case kind != 'p' || answer.Decode(body) != nil:
		return violation("expected password response, got message type %d", kind)
	}
	return nil
}
