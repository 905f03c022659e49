// Package compose starts real services for tests and trials. It is never linked into the binary.
//
// A checkout has one set of services, which outlives the test that started it. Test binaries that
// run at once find it through discovery files in .compose, and `go run ./compose/cmd/compose down`
// stops it.
package compose

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"
)

// need ends a test whose service cannot be had: with a skip on a laptop, and a failure in CI.
func need(t testing.TB, service string, err error) {
	t.Helper()
	switch {
	case err == nil:
	case os.Getenv("CI") == "true":
		t.Fatalf("%s is unavailable, and CI=true requires it: %v", service, err)
	default:
		t.Skipf("SKIPPED, NOT PASSED: %s is unavailable: %v", service, err)
	}
}

// stateDir is .compose in the checkout that holds the working directory.
func stateDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, ".compose"), nil
		}
	}
	return "", errors.New("the working directory is not inside a checkout")
}

// locked runs work while no other process does so for the same path.
func locked(path string, work func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	return errors.Join(work(), lock.Unlock())
}
