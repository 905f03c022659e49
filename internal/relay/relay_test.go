package relay

import (
	"bytes"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
)

// The port is out of range, so nothing would be bound even if the check were lost.
func TestOnlyLoopbackIsServed(t *testing.T) {
	for _, address := range []string{":99999", "0.0.0.0:99999", "6432"} {
		if _, err := Listen(address); err == nil || !strings.Contains(err.Error(), "must be on loopback") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestAToolIsLetInOnlyByAProxyThatAsksForAPassword(t *testing.T) {
	for _, c := range []struct {
		request pgproto3.Message
		passes  bool
	}{
		{&pgproto3.AuthenticationCleartextPassword{}, true},
		{&pgproto3.AuthenticationOk{}, false},
		{&pgproto3.AuthenticationSASL{AuthMechanisms: []string{"OAUTHBEARER"}}, false},
	} {
		var proxy, tool bytes.Buffer
		_, _ = send(&proxy, &pgproto3.NegotiateProtocolVersion{}), send(&proxy, c.request)
		said := proxy.String()
		if err := awaitPasswordRequest(&proxy, &tool); (err == nil) != c.passes || (tool.String() == said) != c.passes {
			t.Errorf("%T: the tool got %q, %v", c.request, tool.String(), err)
		}
	}
}
