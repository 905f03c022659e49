package compose

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Conda returns the prefix of an environment that holds conda-forge's packages.
func Conda(t testing.TB, specs ...string) string {
	t.Helper()
	return fetch(t, specs, "micromamba", "create", "--yes", "--override-channels", "--channel", "conda-forge")
}

// NodeModules returns a folder for NODE_PATH that holds npm's packages.
func NodeModules(t testing.TB, specs ...string) string {
	t.Helper()
	return filepath.Join(fetch(t, specs, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"), "node_modules")
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	need(t, name, err)
	return path
}

// JDBCDriver returns the path of pgJDBC's jar.
func JDBCDriver(t testing.TB) string {
	t.Helper()
	jar := cmp.Or(os.Getenv("SUTURA_TEST_JDBC_JAR"), "/usr/share/java/postgresql.jar")
	_, err := os.Stat(jar)
	need(t, "pgJDBC (Debian's libpostgresql-jdbc-java, or the jar that SUTURA_TEST_JDBC_JAR names)", err)
	return jar
}

// fetch has an installer put packages in the user's cache, once for all checkouts, and returns their prefix.
func fetch(t testing.TB, specs []string, installer string, args ...string) string {
	t.Helper()
	wanted := strings.Join(specs, " ")
	cache, err := os.UserCacheDir()
	need(t, wanted, err)
	prefix := filepath.Join(cache, "sutura-proxy", fmt.Sprintf("%s-%.6x", installer, sha256.Sum256([]byte(wanted))))
	need(t, wanted, fillOnce(prefix, func() error {
		_, err := account{}.run(installer, append(append(args, "--prefix", prefix), specs...)...)
		return err
	}))
	return prefix
}

// fillOnce starts again from nothing if an earlier attempt did not finish.
func fillOnce(folder string, fill func() error) error {
	complete := filepath.Join(folder, ".complete")
	return locked(folder, func() error {
		if _, err := os.Stat(complete); !errors.Is(err, os.ErrNotExist) {
			return err
		}
		if err := os.RemoveAll(folder); err != nil {
			return err
		}
		if err := fill(); err != nil {
			return err
		}
		return os.WriteFile(complete, nil, 0o644)
	})
}
