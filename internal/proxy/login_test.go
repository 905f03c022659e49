package proxy_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sutura-proxy/sutura-proxy/compose/provider"
)

func (r *running) expectRefused(user, password string, wanted ...string) {
	r.t.Helper()
	_, err := r.dial(r.Addr(), user, password)
	expectAll(r.t, fmt.Sprint(err), wanted...)
}

func (l *lab) bearer(t *testing.T) {
	r := l.serve(t)
	must(r.dial(r.OAuthAddr(), "bob", must(l.Token("alice", nil)))).expectOwnRows("alice")
	_, err := r.dial(r.OAuthAddr(), "alice", must(l.Token("alice", provider.Claims{"aud": "sales"})))
	expectAll(t, fmt.Sprint(err), "28P01", "another audience")
}

func (l *lab) service(t *testing.T) {
	l.serve(t).expectRefused(provider.Dashboard, provider.Secret, "28P01", "not a well-formed token")
	r := l.serve(t, "mode: direct", "mode: direct\n  services: {dashboard: {scope: 'sutura:view:orders'}}")
	dashboard := must(r.dial(r.Addr(), provider.Dashboard, provider.Secret))
	dashboard.expectOwnRows("dashboard")
	dashboard.expect(stuck, "refusal: view_unknown")
	expectAll(t, r.audit(), `"principal":{"subject":"dashboard","service":"dashboard"}`)
	r.expectRefused(provider.Dashboard, wrongSecret, "28P01")
	l.SetDown(true)
	defer l.SetDown(false)
	r.expectRefused(provider.Dashboard, provider.Secret, "28000")
}

func (l *lab) gateway(t *testing.T) {
	soon := time.Now().Add(5 * time.Minute).Unix()
	r := l.serve(t, "mode: direct", "mode: behind-gateway", withoutExchange, "")
	r.as("alice", provider.Claims{"exp": soon, "aud": []string{"sutura", "sales", "crm"}}).expectOwnRows("alice")
	r.as("bob", provider.Claims{"exp": soon}).expect(oneSource, "refusal: credential_unavailable")
	r.expectRefused("alice", must(l.Token("alice", provider.Claims{"exp": soon + 3600})), "28P01", "lasts longer than")

	gate := must(provider.Start())
	defer gate.Close()
	l.TrustGateway(gate)
	r = l.serve(t, "mode: direct", "mode: behind-gateway\n  exchange_issuer: ISSUER", "  issuer: ISSUER", "  issuer: "+gate.URL())
	must(r.dial(r.Addr(), "bob", must(gate.Token("alice", provider.Claims{"exp": soon})))).expectOwnRows("alice")
	r.expectRefused("alice", must(l.Token("alice", provider.Claims{"exp": soon})), "28P01")
}

// sight is all that a caller can learn of the catalog's names.
func (c client) sight() (seen string) {
	seen = c.ask("select * from payrol") + c.ask("select margi from orders")
	for _, sql := range []string{
		"explain select * from orders",
		"select table_name, column_name from information_schema.columns where table_schema = 'public'",
		"select relname, attname from pg_class join pg_attribute on attrelid = pg_class.oid where relname !~ '^pg_'",
	} {
		answer := c.ask(sql)
		expectAll(c.t, answer, "[[", "orders")
		seen += answer
	}
	return seen
}

func (c client) expectHidden() {
	c.t.Helper()
	c.expect("select total from payroll", "refusal: view_unknown")
	c.expect("select margin from orders", "refusal: column_unknown")
	if seen := c.sight(); strings.Contains(seen, "payroll") || strings.Contains(seen, "margin") || strings.Contains(seen, " * ") {
		c.t.Errorf("the caller saw:\n%s", seen)
	}
}

func (l *lab) audiences(t *testing.T) {
	r := l.serve(t)
	expectAll(t, r.as("alice", provider.Claims{"groups": "finance"}).sight(), "payroll", "margin", " * ")
	r.as("alice", provider.Claims{"groups": "sales"}).expectHidden()
}

func (l *lab) scopes(t *testing.T) {
	r := l.serve(t, "mode: direct", "mode: direct\n  agent_scope: 'sutura:max_rows:2'")
	whole := r.as("alice", provider.Claims{"groups": "finance", "scope": "openid profile"})
	whole.expectOwnRows("alice")
	expectAll(t, whole.sight(), "payroll", "margin")
	r.as("alice", provider.Claims{"scope": "sutura:view:payroll sutura:view:orders"}).expectHidden()

	narrowed := r.as("alice", provider.Claims{"groups": "finance", "scope": "sutura:metric:orders.revenue"})
	narrowed.expectHidden()
	narrowed.expectOwnRows("alice")

	agent := r.as("alice", provider.Claims{"scope": "sutura:max_rows:100", "act": provider.Claims{"sub": "bot"}})
	agent.expect(federated, "refusal: result_too_large", "more than 2 rows")
	r.as("alice", provider.Claims{"scope": "sutura:deadline:100ms"}).expect(stuck, "refusal: deadline_exceeded", "the token's scope")
}
