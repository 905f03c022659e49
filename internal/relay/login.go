package relay

import (
	"context"
	"crypto/tls"
	"io"
	"net"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/sutura-proxy/sutura-proxy/internal/auth"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// login passes the tool's start-up to the proxy, and answers the proxy's request for a password with a token.
func (r *Relay) login(ctx context.Context, tool net.Conn) (*tls.Conn, error) {
	greeting, err := readGreeting(tool)
	if err != nil {
		return nil, err
	}
	proxy, err := r.dial(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := proxy.Write(greeting); err != nil {
		return nil, err
	}
	// A cancel request ends here too: the proxy closes the connection once it has read one.
	if err := awaitPasswordRequest(proxy, tool); err != nil {
		return nil, err
	}
	if err := r.admit(ctx, tool); err != nil {
		return nil, err
	}
	token, err := r.Token(ctx)
	if err != nil {
		return nil, refusal.Mistake(refusal.InvalidAuthorization, "there is no token for you: %v", err)
	}
	return proxy, send(proxy, &pgproto3.PasswordMessage{Password: token.Reveal()})
}

// readGreeting declines encryption, and returns the packet that follows.
func readGreeting(tool net.Conn) ([]byte, error) {
	for {
		packet, err := readFrame(tool, untyped)
		if err != nil {
			return nil, err
		}
		if body := packet[untyped:]; new(pgproto3.SSLRequest).Decode(body) != nil && new(pgproto3.GSSEncRequest).Decode(body) != nil {
			return packet, nil
		}
		if _, err := io.WriteString(tool, "N"); err != nil {
			return nil, err
		}
	}
}

// awaitPasswordRequest passes on all that the proxy says, up to and including that request.
func awaitPasswordRequest(proxy io.Reader, tool io.Writer) error {
	for {
		message, err := readFrame(proxy, typed)
		if err != nil {
			return err
		}
		asks := message[0] == 'R'
		if asks && new(pgproto3.AuthenticationCleartextPassword).Decode(message[typed:]) != nil {
			return refusal.Mistake(refusal.InvalidAuthorization, "the proxy did not ask for a password").
				WithHint("Name the port of its `listen` setting.")
		}
		if _, err := tool.Write(message); err != nil || asks {
			return err
		}
	}
}

func (r *Relay) admit(ctx context.Context, tool net.Conn) error {
	message, err := readFrame(tool, typed)
	if err != nil {
		return err
	}
	var answer pgproto3.PasswordMessage
	if message[0] != 'p' || answer.Decode(message[typed:]) != nil {
		return refusal.Mistake(refusal.ProtocolViolation, "expected password response")
	}
	_, err = r.Tools.Login(ctx, auth.Attempt{Password: identity.NewSecret(answer.Password), Client: tool.RemoteAddr().String()})
	return err
}
