package compose

import (
	"crypto/rsa"
	"crypto/x509"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

//go:embed validator/validator.c
var validatorSource []byte

// oauthHBA takes the issuer. A role whose name starts with password_ stands for one on an older server.
const oauthHBA = `
host all ` + Superuser + ` samehost trust
host all /^` + string(Password) + `_ samehost password
host all all samehost oauth issuer="%s" scope=""
`

// Issuer is the one whose tokens a server accepts.
type Issuer interface {
	URL() string
	PublicKey() *rsa.PublicKey
}

// StartOAuth starts a PostgreSQL 18 of the caller's own, where roles log in by OAUTHBEARER with a token
// whose audience is the database's name. It logs every login and statement. Down stops one that is left.
func StartOAuth(issuer Issuer) (_ *Server, stop func() error, err error) {
	return startOwn(func(s *Server) ([]string, error) { return s.trust(issuer) })
}

func startOwn(logins loginSetup) (_ *Server, stop func() error, err error) {
	dir, err := stateDir()
	if err != nil {
		return nil, nil, err
	}
	d := discovery(filepath.Join(dir, uniqueName("postgres")+".json"))
	s, err := d.upWith(logins)
	return s, func() error { return errors.Join(d.down(), os.Remove(string(d)+".lock")) }, err
}

// OAuthPostgres is StartOAuth until the test ends.
func OAuthPostgres(t testing.TB, issuer Issuer) *Server {
	t.Helper()
	s, stop, err := StartOAuth(issuer)
	need(t, "PostgreSQL 18 with an OAuth validator", err)
	t.Cleanup(func() {
		if err := stop(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// Log is all that the server has logged.
func (s *Server) Log() (string, error) {
	text, err := os.ReadFile(s.path("log"))
	return string(text), err
}

func (s *Server) trust(issuer Issuer) (settings []string, err error) {
	key, err := x509.MarshalPKIXPublicKey(issuer.PublicKey())
	library, keyFile := s.path("jwt_validator.so"), s.path("issuer.pem")
	err = errors.Join(err, writePEM(keyFile, "PUBLIC KEY", key), s.compileValidator(library),
		os.WriteFile(s.path("hba.conf"), fmt.Appendf(nil, oauthHBA, issuer.URL()), 0o600))
	return []string{
		"oauth_validator_libraries=" + library, "jwt_validator.key_file=" + keyFile,
		"log_connections=authentication", "log_statement=all", "log_line_prefix=%m user=%u ",
	}, err
}

// compileValidator links nothing: the server has OpenSSL loaded already.
func (s *Server) compileValidator(library string) error {
	includes, err := account{}.run(filepath.Join(s.Bin, "pg_config"), "--includedir-server", "--includedir")
	// conda-forge's headers ask for xlocale.h, which glibc has dropped.
	err = errors.Join(err, os.WriteFile(s.path("xlocale.h"), []byte("#include <locale.h>\n"), 0o600),
		os.WriteFile(s.path("validator.c"), validatorSource, 0o600))
	if err != nil {
		return err
	}
	args := []string{"-shared", "-fPIC", "-D_GNU_SOURCE", "-Wall", "-idirafter", s.Home, "-o", library, s.path("validator.c")}
	for folder := range strings.Lines(includes) {
		args = append(args, "-I", strings.TrimSpace(folder))
	}
	if runtime.GOOS == "darwin" {
		args = append(args, "-undefined", "dynamic_lookup")
	}
	_, err = account{}.run("cc", args...)
	return err
}
