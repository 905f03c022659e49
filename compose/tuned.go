package compose

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gofrs/flock"
)

// Tuning describes a PostgreSQL for measurements. It takes the issuer's tokens as OAuthPostgres does, and logs no statements.
type Tuning struct {
	Issuer   Issuer
	Settings []string // as name=value; a kept cluster has those that it was made with
	KeepAs   string   // if set, the cluster's data stays in the cache under this name, for the next test that asks for it
}

// TunedPostgres runs a PostgreSQL 18 of the test's own until the test ends.
func TunedPostgres(t testing.TB, tuning Tuning) *Server {
	t.Helper()
	start := startOwn
	if tuning.KeepAs != "" {
		start = keptCluster(tuning.KeepAs).start
	}
	s, stop, err := start(func(s *Server) ([]string, error) {
		settings, err := s.trust(tuning.Issuer)
		return slices.Concat(settings, []string{"log_statement=none", "log_connections="}, tuning.Settings), err
	})
	need(t, "PostgreSQL 18 with an OAuth validator", err)
	t.Cleanup(func() {
		if err := stop(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// keptCluster is the name of a cluster's folder in the cache.
type keptCluster string

func (k keptCluster) start(logins loginSetup) (_ *Server, stop func() error, err error) {
	as, err := serviceAccount()
	if err != nil {
		return nil, nil, err
	}
	bin, binErr := postgresBin(as)
	cache, cacheErr := as.cacheDir()
	s := &Server{Bin: bin, Psql: filepath.Join(bin, "psql"), Home: filepath.Join(cache, "sutura-proxy", string(k))}
	if err := errors.Join(binErr, cacheErr); err != nil {
		return nil, nil, err
	}
	lock, err := s.claim()
	if err != nil {
		return nil, nil, err
	}
	if err = s.reinitialise(as, logins); err == nil {
		err = s.start(as)
	}
	if err != nil {
		return nil, nil, errors.Join(err, lock.Unlock())
	}
	return s, func() error { return errors.Join(s.stop(), lock.Unlock()) }, nil
}

func (s *Server) claim() (*flock.Flock, error) {
	if err := os.MkdirAll(s.Home, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(s.Home + ".lock")
	free, err := lock.TryLock()
	if err == nil && !free {
		err = fmt.Errorf("another run is using %s", s.Home)
	}
	return lock, err
}

// reinitialise keeps a cluster that is there, and renews only its logins, since each issuer has a new key.
func (s *Server) reinitialise(as account, logins loginSetup) error {
	if _, err := os.Stat(s.path("data")); errors.Is(err, os.ErrNotExist) {
		return s.initialise(as, logins)
	}
	_, err := logins(s)
	return errors.Join(err, as.own(s.Home))
}
