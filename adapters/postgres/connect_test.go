package postgres

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

func TestLogins(t *testing.T) {
	f := newFixture(t, "")
	reader, disguised := f.role(compose.Password), f.role(compose.Trust)
	f.exec(fmt.Sprintf("grant %s to %s; alter role %[2]s set role %[1]s", reader.User, disguised.User))
	f.backend(reader) // leaves a connection that only the right password may borrow
	for name, c := range map[string]struct {
		login identity.Login
		want  refusal.Name
	}{
		"wrong password":    {loginOf(reader.User, "hunter2"), refusal.SourceDenied},
		"no password":       {identity.Login{User: reader.User}, refusal.SourceDenied},
		"unknown user":      {loginOf("no_such_role", "hunter2"), refusal.SourceDenied},
		"starts as another": {disguised, refusal.SourceDenied},
		"no user":           {identity.Login{}, refusal.CredentialUnavailable},
		"NUL in the user":   {loginOf(compose.Superuser+"\x00x", ""), refusal.CredentialUnavailable},
	} {
		_, err := answer(t.Context(), f.Source, c.login, legOf("select 1", integerType))
		if nameOf(err) != c.want || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

func TestASourceThatHangsUpIsUnavailable(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_ = conn.Close()
		}
	}()
	source := openSource(t, Config{URL: "postgres://" + listener.Addr().String() + "/sales"})
	if _, err := answer(t.Context(), source, superuser, legOf("select 1", integerType)); nameOf(err) != refusal.SourceUnavailable {
		t.Errorf("got %v", err)
	}
}

func TestTLSModes(t *testing.T) {
	f := newFixture(t, "")
	stranger, err := compose.NewCertificate(t.TempDir(), "stranger")
	if err != nil {
		t.Fatal(err)
	}
	url, ca, certified := f.server.URL(f.database), f.server.Certificate.Cert, f.role(compose.ClientCertificate)
	verify := adapters.TLS{Mode: adapters.TLSVerify, CA: ca}
	mutual := func(c compose.Certificate) adapters.TLS {
		return adapters.TLS{Mode: adapters.TLSMutual, CA: ca, Cert: c.Cert, Key: c.Key}
	}
	for name, c := range map[string]struct {
		config Config
		login  identity.Login
		want   string
	}{
		"left out":          {Config{URL: url}, superuser, "[[false]]"},
		"none":              {Config{URL: url, TLS: adapters.TLS{Mode: adapters.TLSNone}}, superuser, "[[false]]"},
		"verify":            {Config{URL: url, TLS: verify}, f.role(compose.Password), "[[true]]"},
		"mutual":            {Config{URL: url, TLS: mutual(f.server.ClientCertificate)}, certified, "[[true]]"},
		"wrong CA":          {Config{URL: url, TLS: adapters.TLS{Mode: adapters.TLSVerify, CA: stranger.Cert}}, superuser, "unknown authority"},
		"system roots":      {Config{URL: url, TLS: adapters.TLS{Mode: adapters.TLSVerify}}, superuser, "failed to verify certificate"},
		"wrong host":        {Config{URL: strings.Replace(url, "127.0.0.1", "localhost", 1), TLS: verify}, superuser, "match localhost"},
		"no certificate":    {Config{URL: url, TLS: verify}, certified, "refused the login"},
		"wrong certificate": {Config{URL: url, TLS: mutual(stranger)}, certified, "refused the login"},
	} {
		leg := legOf("select ssl from pg_stat_ssl where pid = pg_backend_pid()", sqltype.Of(sqltype.Bool))
		if got, err := answer(t.Context(), openSource(t, c.config), c.login, leg); !strings.Contains(fmt.Sprint(got, err), c.want) {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, c.want)
		}
	}
}

func TestOpenNamesTheFix(t *testing.T) {
	const local = "postgres://127.0.0.1/sales"
	for _, c := range []struct {
		config Config
		want   string
	}{
		{Config{URL: "host=db password=hunter2"}, "write it as postgres://host:port/database"},
		{Config{URL: "postgres://u:hunter2%@127.0.0.1/sales"}, "malformed"},
		{Config{URL: "postgres://u:hunter2@127.0.0.1/sales"}, "move them to the source's identity"},
		{Config{URL: local + "?password=hunter2&sslmode=disable"}, "tls and identity settings"},
		{Config{URL: "postgres://a,b/sales"}, "keep one"},
		{Config{URL: "postgres://127.0.0.1:70000/sales"}, "invalid port"},
		{Config{URL: "postgres://127.0.0.1"}, "names no database"},
		{Config{URL: "postgres://db.example.com/sales"}, "only on loopback"},
		{Config{URL: local, TLS: adapters.TLS{Mode: "require"}}, "use none, verify or mutual"},
		{Config{URL: local, TLS: adapters.TLS{CA: "ca.pem"}}, "set tls.mode"},
		{Config{URL: local, TLS: adapters.TLS{Mode: adapters.TLSNone, CA: "ca.pem"}}, "remove them"},
		{Config{URL: local, TLS: adapters.TLS{Mode: adapters.TLSVerify, Cert: "a.crt"}}, "set tls.mode to mutual"},
		{Config{URL: local, TLS: adapters.TLS{Mode: adapters.TLSMutual}}, "set tls.cert and tls.key"},
		{Config{URL: local, TLS: adapters.TLS{Mode: adapters.TLSMutual, Cert: "a.crt", Key: "a.key"}}, "a.crt"},
		{Config{URL: local, TLS: adapters.TLS{Mode: adapters.TLSVerify, CA: "missing.pem"}}, "missing.pem"},
		{Config{URL: local, TLS: adapters.TLS{Mode: adapters.TLSVerify, CA: os.DevNull}}, "no PEM certificate"},
	} {
		_, err := Open(c.config)
		if got := fmt.Sprint(err); !strings.Contains(got, c.want) || strings.Contains(got, "hunter2") {
			t.Errorf("%+v: got %q, want %q", c.config, got, c.want)
		}
	}
}

func TestTheEnvironmentHasNoEffect(t *testing.T) {
	f := newFixture(t, "")
	reader := f.role(compose.Password)
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, ".pgpass"), []byte("*:*:*:*:"+compose.RolePassword), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		"HOME": home, "PGPASSWORD": compose.RolePassword, "PGSERVICE": "missing", "PGSSLMODE": "verify-full",
		"PGOPTIONS": "-c role=" + reader.User, "PGTARGETSESSIONATTRS": "standby",
	} {
		t.Setenv(name, value)
	}
	if blank, errBlank = blankConfig(); os.Getenv("PGSERVICE") != "missing" {
		t.Error("the environment was not restored")
	}
	source := openSource(t, Config{URL: f.server.URL(f.database)})
	if got, err := answer(t.Context(), source, superuser, legOf("select current_user::text", textType)); got != "[[postgres]]" {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := answer(t.Context(), source, identity.Login{User: reader.User}, legOf("select 1", integerType)); nameOf(err) != refusal.SourceDenied {
		t.Errorf("with no password: %v", err)
	}
}
