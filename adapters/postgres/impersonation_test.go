package postgres

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/compose/provider"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func impersonating(method identity.Method, login identity.Login) identity.Credential {
	return identity.Credential{Mode: identity.Impersonation, Method: method, Subject: login.User, Login: login}
}

func TestTokensAtARealServer(t *testing.T) {
	tokens, stranger := must(provider.Start()), must(provider.Start())
	defer tokens.Close()
	defer stranger.Close()
	server := compose.OAuthPostgres(t, tokens)
	good := must(tokens.Token("alice", provider.Claims{"aud": []string{"other", "postgres"}}))
	with := func(name string, value any) string {
		return must(tokens.Token("alice", provider.Claims{"aud": "postgres", name: value}))
	}
	server.Exec(t, "postgres", "create user alice; create user bob; create user password_alice password '"+good+"'")
	plain := openSource(t, Config{URL: server.URL("postgres")})
	verified := openSource(t, Config{URL: server.URL("postgres"), TLS: adapters.TLS{Mode: adapters.TLSVerify, CA: server.Certificate.Cert}})
	const refused, unasked = "refused the token", "did not ask for the token"
	for _, c := range []struct {
		name              string
		source            *Source
		method            identity.Method
		user, token, want string
	}{
		{"a bearer token", plain, identity.OAuth, "alice", good, "[[oauth:alice]]"},
		{"another's name", plain, identity.OAuth, "bob", good, refused},
		{"another audience", plain, identity.OAuth, "alice", with("aud", "other"), refused},
		{"another issuer", plain, identity.OAuth, "alice", with("iss", stranger.URL()), refused},
		{"expired", plain, identity.OAuth, "alice", with("exp", 1), refused},
		{"another key", plain, identity.OAuth, "alice", must(stranger.Token("alice", provider.Claims{"aud": "postgres", "iss": tokens.URL()})), refused},
		{"not a token", plain, identity.OAuth, "alice", "alice", refused},
		{"a server that trusts", plain, identity.OAuth, compose.Superuser, good, unasked},
		{"a server that wants a password", verified, identity.OAuth, "password_alice", good, unasked},

		{"a token as the password", verified, identity.TokenPassword, "password_alice", good, "[[password:password_alice]]"},
		{"the wrong one", verified, identity.TokenPassword, "password_alice", with("jti", "x"), "refused the login"},
		{"to a server that trusts", verified, identity.TokenPassword, compose.Superuser, good, unasked},
		{"without TLS", plain, identity.TokenPassword, "password_alice", good, "only over verified TLS"},
	} {
		got, err := answerAs(t.Context(), c.source, impersonating(c.method, loginOf(c.user, c.token)), legOf("select system_user", textType))
		if said := fmt.Sprint(got, err); !strings.Contains(said, c.want) || strings.Contains(said, "eyJ") {
			t.Errorf("%s: got %s, want %s", c.name, said, c.want)
		}
	}
}

func TestTwoSubjectsWithOneLoginShareNoConnection(t *testing.T) {
	f := newFixture(t, "")
	as := impersonating(identity.Declared, f.role(compose.Password))
	backends := map[string]bool{}
	for _, as.Subject = range []string{"alice", "bob", "alice", "bob"} {
		backends[must(answerAs(t.Context(), f.Source, as, legOf("select pg_backend_pid()", integerType)))] = true
	}
	if len(backends) != 2 {
		t.Errorf("got the backends %v, want one for each subject", backends)
	}
}

func TestASecretIsScrubbedFromTheSourcesWords(t *testing.T) {
	f := newFixture(t, "")
	leg := legOf("select $1::int", integerType)
	leg.Statement.Params = []pgvalue.Value{pgvalue.Text(compose.RolePassword)}
	_, err := answerAs(t.Context(), f.Source, impersonating(identity.Declared, f.role(compose.Password)), leg)
	said, _ := errors.AsType[adapters.Said](err)
	if said.Message != `invalid input syntax for type integer: "[secret]"` || strings.Contains(err.Error(), compose.RolePassword) {
		t.Errorf("got %v", err)
	}
}

func TestAConnectionClosesWhenItsCredentialExpires(t *testing.T) {
	for name, c := range map[string]struct {
		sql   string
		stuck bool
		want  refusal.Name
	}{
		"idle":                    {"select ''", false, "no error"},
		"running":                 {"select '' from generate_series(1, 100000) union all select '' from pg_sleep(600)", false, refusal.CredentialUnavailable},
		"writing to a stuck sink": {"select repeat('x', 100) || generate_series(1, 10000000)", true, refusal.CredentialUnavailable},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, "")
			as := impersonating(identity.Declared, superuser)
			var err error
			// A busy machine gets longer lives, until one is enough for the first rows.
			for life, began := time.Second, false; !began && life < time.Minute; life *= 2 {
				as.Expiry = time.Now().Add(life)
				err = f.Run(t.Context(), as, legOf(c.sql, textType), func(arrow.RecordBatch) error {
					if began = true; c.stuck {
						f.await(0, "true")
					}
					return nil
				})
			}
			if f.await(0, "true"); nameOf(err) != c.want || time.Now().Before(as.Expiry) {
				t.Errorf("got %v, %v before the expiry", err, time.Until(as.Expiry))
			}
			if _, err := answerAs(t.Context(), f.Source, as, legOf("select 1", integerType)); nameOf(err) != refusal.CredentialUnavailable {
				t.Errorf("after the expiry: %v", err)
			}
		})
	}
}
