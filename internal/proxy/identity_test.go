package proxy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sutura-proxy/sutura-proxy/compose/provider"
)

// The cases share one lab, because starting it takes seconds. Each has a proxy of its own.
func TestIdentity(t *testing.T) {
	l := newLab(t)
	for _, c := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"each subject gets its own rows", l.ownRows},
		{"an identity never outlives its client", l.poolOfOne},
		{"fifty subjects share five connections", l.crowd},
		{"an expired token leaves nothing open", l.expiry},
		{"nothing falls back while the issuer is down", l.outage},
		{"a worker's environment has no secret", l.workers},
		{"declared logins", l.declared},
		{"only the caller's own leg shows the source's words", l.words},
		{"OAUTHBEARER", l.bearer},
		{"a service logs in with its secret", l.service},
		{"behind a gateway", l.gateway},
		{"audiences hide", l.audiences},
		{"scopes narrow", l.scopes},
		{"boot checks", l.bootChecks},
	} {
		t.Run(c.name, c.run)
	}
}

const stuck = "select total from stuck"

func (l *lab) ownRows(t *testing.T) {
	r := l.serve(t, "audience: sales", "audience: sales, user_claim: preferred_username", "audience: crm", "audience: crm, user_claim: preferred_username")
	named := func(name string) client {
		return r.as("id-of-"+name, provider.Claims{"preferred_username": name, "act": provider.Claims{"sub": "bot"}, "task": "report"})
	}
	alice := named("alice")
	alice.expectOwnRows("alice")
	named("bob").expectOwnRows("bob")
	named("carol").expect(oneSource, "refusal: source_denied", "permission denied for table orders")
	named("nobody").expect(oneSource, "refusal: source_denied")
	r.as("alice", nil).expect(oneSource, "refusal: credential_unavailable", "no preferred_username claim")
	alice.ask("set role bob")
	alice.expectOwnRows("alice")

	expectAll(t, r.log(), "legs: sales (impersonation), crm (impersonation)")
	expectAll(t, r.audit(), `"principal":{"subject":"id-of-alice","agent":"bot","task":"report"}`, `"identity":"impersonation"`)
	sourceLog := must(l.server.Log())
	for _, pattern := range []string{`identity="alice" method=oauth`, `user=alice LOG: .*"orders"`, `user=bob LOG: .*"customers"`} {
		if !regexp.MustCompile(pattern).MatchString(sourceLog) {
			t.Errorf("the source's log has no %s", pattern)
		}
	}
}

func (l *lab) poolOfOne(t *testing.T) {
	r := l.serve(t, "max_connections: 5", "max_connections: 1")
	bob := r.as("bob", nil)
	for _, leave := range []func(client){
		func(alice client) { alice.expectOwnRows("alice") },
		func(alice client) { alice.expect("select total from broken", "22P02") },
		func(alice client) { expectAll(t, alice.cancelled(stuck), "57014") },
		func(alice client) {
			alice.Exec(t.Context(), stuck)
			l.await(t, "count(*) filter (where usename = 'alice' and wait_event = 'PgSleep') = 1")
			_ = alice.Conn().Close()
		},
	} {
		leave(r.as("alice", nil))
		bob.expectOwnRows("bob")
		l.await(t, "array_agg(usename::text) = '{bob,bob}'")
	}
}

func (l *lab) crowd(t *testing.T) {
	r := l.serve(t)
	var subjects sync.WaitGroup
	start := make(chan struct{})
	for n := range 50 {
		subject := fmt.Sprint("u", n+1)
		c := r.as(subject, nil)
		want := map[string]string{oneSource: l.entitlement(t, subject, oneSource), federated: l.entitlement(t, subject, federated)}
		subjects.Go(func() {
			<-start
			for round := range 4 {
				for statement, own := range want {
					if got := c.ask(statement); got != own {
						t.Errorf("%s got %s, want %s", subject, got, own)
					}
				}
				c = c.misbehave(subject, n+round)
			}
		})
	}
	close(start)
	subjects.Wait()
	l.await(t, "count(*) filter (where datname = 'sales') <= 5 and count(*) filter (where state = 'active') = 0")
}

// misbehave returns the client with which the subject goes on.
func (c client) misbehave(subject string, how int) client {
	switch how % 4 {
	case 0:
		c.expect("select total from broken", fmt.Sprintf("integer: %q", subject))
	case 1:
		expectAll(c.t, c.cancelled(stuck), "57014")
	case 2:
		c.drop(stuck)
		return c.as(subject, nil)
	case 3:
		c.drop(federated)
		return c.as(subject, nil)
	}
	return c
}

func (l *lab) expiry(t *testing.T) {
	r := l.serve(t)
	var idle, busy client
	var expiry time.Time
	// A busy machine gets longer lives, until one is enough to open a cursor.
	for life, opened := 3*time.Second, false; !opened; life *= 2 {
		expiry = time.Now().Add(life).Truncate(time.Second)
		token := must(l.Token("alice", provider.Claims{"exp": expiry.Unix()}))
		var idleErr, busyErr error
		idle, idleErr = r.dial(r.Addr(), "alice", token)
		busy, busyErr = r.dial(r.Addr(), "alice", token)
		if opened = idleErr == nil && busyErr == nil && idle.ask("declare held cursor with hold for "+federated) == "[]"; !opened && time.Now().Before(expiry) {
			t.Fatal(r.log())
		}
	}
	busy.expect(stuck, "FATAL 28000")
	l.await(t, "count(*) = 0")
	idle.expect("fetch held", "FATAL 28000")
	if time.Now().Before(expiry) || !idle.IsClosed() || !busy.IsClosed() {
		t.Error("the sessions did not end at the expiry")
	}
	r.as("alice", nil).expectOwnRows("alice")
}

const verified = ", verification: {user: password_auditor, password: correct-horse}"

func (l *lab) outage(t *testing.T) {
	r := l.serve(t, "audience: sales", "audience: sales"+verified, "mode: impersonation, audience: crm", sharedAuditor)
	alice := r.as("alice", nil)
	before := must(l.server.Log())
	l.SetDown(true)
	defer l.SetDown(false)
	for _, statement := range []string{oneSource, federated} {
		alice.expect(statement, "ERROR 42501", "refusal: credential_unavailable", "the issuer is unavailable")
	}
	if since := strings.TrimPrefix(must(l.server.Log()), before); strings.Contains(since, "execute") || strings.Contains(since, "authenticated") {
		t.Errorf("the source was asked:\n%s", since)
	}
	l.SetDown(false)
	alice.expect(oneSource, l.entitlement(t, "alice", oneSource))
}

func (l *lab) workers(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads a child's environment from /proc")
	}
	l.serve(t).as("alice", nil).expectOwnRows("alice")
	found := 0
	for _, children := range must(filepath.Glob("/proc/self/task/*/children")) {
		listed, _ := os.ReadFile(children) // a thread may have ended
		for pid := range strings.FieldsSeq(string(listed)) {
			expectNoSecret(t, read("/proc", pid, "environ")+read("/proc", pid, "cmdline"))
			found++
		}
	}
	if found == 0 {
		t.Error("no worker was found")
	}
}

// withoutExchange removes the proxy's client from the config.
const withoutExchange = "  client_id: sutura\n  client_secret: ${CLIENT_SECRET}\n"

func (l *lab) declared(t *testing.T) {
	const logins = "method: declared, subjects: {bob: {user: password_bob, password: correct-horse}, eve: {user: password_bob, password: " + wrongSecret + "}}"
	r := l.serve(t, withoutExchange, "", "audience: sales", logins, "audience: crm", logins)
	r.as("bob", nil).expectOwnRows("password_bob")
	r.as("eve", nil).expect(oneSource, "refusal: source_denied")
	r.as("alice", nil).expect(oneSource, "refusal: credential_unavailable", `source "sales"`)
}

const sharedAuditor = "mode: shared, user: password_auditor, password: correct-horse, acknowledge: A test."

func (l *lab) words(t *testing.T) {
	const words = "invalid input syntax for type integer"
	l.serve(t).as("alice", nil).expect("select total from broken", words+`: "alice"`)
	r := l.serve(t, "mode: impersonation, audience: sales", sharedAuditor)
	if got := r.as("bob", nil).ask("select total from broken"); !strings.Contains(got, "22P02") || strings.Contains(got, "alice") {
		t.Errorf("got %s", got)
	}
	expectAll(t, r.log(), words)
}

func BenchmarkWarmLeg(b *testing.B) {
	l := newLab(b)
	l.server.Exec(b, "sales", "alter database sales set log_statement = none")
	for name, edits := range map[string][]string{
		"impersonation": nil,
		"shared":        {"mode: impersonation, audience: sales", "mode: shared, user: password_bob, password: correct-horse, acknowledge: A test."},
	} {
		b.Run(name, func(b *testing.B) {
			bob := l.serve(b, edits...).as("bob", nil)
			bob.expect(oneSource, "bob ")
			for b.Loop() {
				bob.expect(oneSource, "bob ")
			}
		})
	}
}
