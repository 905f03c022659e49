package pgwire_test

import (
	"net"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
)

func TestOAuthBearer(t *testing.T) {
	p := startProxy(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	go func() { _ = p.server.ServeOAuth(listener, "https://id.example.com/") }()
	offer := func(t *testing.T, mechanism, message string) *client {
		c := dial(t, listener.Addr().String())
		c.send(startup(v30))
		expect(t, c.until("AuthenticationSASL"), "AuthenticationSASL")
		c.send(&pgproto3.SASLInitialResponse{AuthMechanism: mechanism, Data: []byte(message)})
		return c
	}
	for _, c := range []struct{ mechanism, message, code string }{
		{"OAUTHBEARER", "n,,\x01auth=Bearer " + token + "\x01\x01", ""},
		{"OAUTHBEARER", "y,,\x01host=h\x01auth=bearer  " + token + "\x01\x01", ""},
		{"OAUTHBEARER", "n,,\x01auth=Bearer wrong\x01\x01", "28P01"},
		{"OAUTHBEARER", "n,a=bob,\x01auth=Bearer " + token + "\x01\x01", "08P01"},
		{"OAUTHBEARER", "n,,\x01auth=Basic " + token + "\x01\x01", "08P01"},
		{"OAUTHBEARER", "n,,\x01auth=Bearer " + token, "08P01"},
		{"OAUTHBEARER", "", "08P01"},
		{"SCRAM-SHA-256", "n,,\x01auth=Bearer " + token + "\x01\x01", "08P01"},
	} {
		client := offer(t, c.mechanism, c.message)
		if seen := client.until("Z"); client.failure.Code != c.code || (seen[len(seen)-1] == "Z I") != (c.code == "") {
			t.Errorf("%q: got %q, want the code %q", c.message, seen, c.code)
		}
	}

	t.Run("a client with no token learns the issuer", func(t *testing.T) {
		c := offer(t, "OAUTHBEARER", "n,,\x01auth=\x01\x01")
		challenge, err := c.frontend.Receive()
		check(t, err)
		expect(t, []string{string(challenge.(*pgproto3.AuthenticationSASLContinue).Data)},
			`{"openid-configuration":"https://id.example.com/.well-known/openid-configuration","status":"invalid_token"}`)
		c.ask(&pgproto3.SASLResponse{Data: []byte("\x01")})
		expect(t, []string{c.failure.Severity, c.failure.Code}, "FATAL", "28000")
	})
}
