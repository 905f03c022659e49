package config_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/config"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
)

const (
	exchanging = "mode: direct, issuer: 'https://id.example.com', audience: sutura, client_id: me, client_secret: hunter2"
	gateway    = "mode: behind-gateway, issuer: 'https://gate.example.com', audience: sutura"
)

// impersonating gives the edits that put the auth block on line 4, and the sales identity on line 10.
func impersonating(auth, keys string) []string {
	return []string{
		"auth:\n  " + direct, "auth: {" + auth + "}",
		valid[strings.Index(valid, "identity:\n"):strings.Index(valid, "\n  parts:")], "identity: {mode: impersonation, " + keys + "}",
	}
}

func TestImpersonationDefaultsToAnExchangedBearerToken(t *testing.T) {
	_, c, err := load(t, impersonating(exchanging, "audience: sales-db, verification: {user: anchors, password: hunter2}")...)
	if err != nil {
		t.Fatal(err)
	}
	how, tokens := c.Sources[0].Impersonation, c.Auth.(config.Tokens)
	if how.Method != identity.OAuth || how.Audience != "sales-db" || how.UserClaim != "sub" || how.Verification.Login.User != "anchors" ||
		c.Sources[0].Login.User != "" || tokens.PassesOn || tokens.Exchange.Client.Password.Reveal() != "hunter2" {
		t.Errorf("got %+v, %+v", how, tokens)
	}
	if printed := fmt.Sprintf("%+v %#v %#v", c, how.Verification, tokens.Exchange); strings.Contains(printed, "hunter2") {
		t.Errorf("a secret is in %s", printed)
	}
}

func TestOnlyAGatewayWithNoClientPassesItsAssertionOn(t *testing.T) {
	for auth, passesOn := range map[string]bool{gateway: true, gateway + ", client_id: me, client_secret: hunter2": false} {
		_, c, err := load(t, impersonating(auth, "audience: sales-db")...)
		if err != nil {
			t.Fatal(err)
		}
		if got := c.Auth.(config.Tokens); got.PassesOn != passesOn || (got.Exchange == nil) != passesOn || got.Policy.MaxLifetime != 10*time.Minute {
			t.Errorf("%s: got %+v", auth, got)
		}
	}
}

func TestAnImpersonationThatCannotWorkIsRefused(t *testing.T) {
	for _, c := range []struct{ auth, keys, want string }{
		{exchanging, "", `10: "identity.audience" is missing`},
		{exchanging, "audience: sutura", `10: source "sales" has the proxy's own audience`},
		{exchanging, "audience: db, user: reader", `10: unknown key "user"`},
		{exchanging, "audience: db, user_claim: ''", `10: "identity.user_claim" is empty`},
		{exchanging, "audience: db, method: kerberos", `10: "identity.method" cannot be "kerberos"`},
		{exchanging, "audience: db, method: token-password", `10: a token is sent as a password only over verified TLS`},
		{exchanging, "audience: db, verification: {password: hunter2}", `10: "identity.verification.user" is missing`},
		{exchanging, "method: declared, subjects: {alice: {user: a}}", `4: auth.client_id and auth.client_secret would do nothing`},
		{gateway, "method: declared", `10: "identity.subjects" is missing`},
		{gateway, "method: declared, subjects: {alice: {password: hunter2}}", `10: "identity.subjects.alice.user" is missing`},
		{gateway + ", client_id: me", "audience: db", `4: "auth.client_secret" is missing`},
		{gateway + ", services: {board: {}}", "audience: db", `4: unknown key "services"`},
		{gateway + ", agent_scope: read", "audience: db", `4: "auth.agent_scope" has a scope that cannot be read, or none`},
		{exchanging + ", max_lifetime: 1m", "audience: db", `4: unknown key "max_lifetime"`},
		{strings.Replace(exchanging, " client_id: me,", "", 1), "audience: db", `4: "auth.client_id" is missing`},
	} {
		expectProblem(t, c.want, impersonating(c.auth, c.keys)...)
	}
	expectProblem(t, `10: source "sales" needs the caller's token`,
		append(impersonating("mode: password, password: hunter2", "audience: db"), "multi-user", "single-user")...)
	expectProblem(t, `2: :5433 is not loopback`, "listen: 127.0.0.1:0", "listen_oauth: ':5433'")
}
