package clients_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/compose"
)

func TestPsql18(t *testing.T) { testPsql(t, compose.Postgres(t).Psql) }

func TestPsql15(t *testing.T) {
	testPsql(t, filepath.Join(compose.Conda(t, "postgresql=15"), "bin", "psql"))
}

func testPsql(t *testing.T, psql string) {
	s := startServers(t)
	t.Run("commands", func(t *testing.T) { s.compare(t, run(psql, "--file", "commands.psql").use) })
	t.Run("terminal", func(t *testing.T) {
		s.compare(t, cancelling(run(compose.Program(t, "python3"), "use_terminal.py", psql).useUntil))
	})
	// PostgreSQL cannot judge these: it lists other tests' databases and roles, and fails psql 15's \l.
	t.Run("lists", func(t *testing.T) {
		for command, want := range map[string]string{`\l`: s.proxy.database + "|postgres|UTF8|", `\du`: "\n" + s.proxy.user + "|"} {
			if got := run(psql, "--no-align", "--command", command).use(t, s.proxy); !strings.Contains(got, want) {
				t.Errorf("%s lacks %q:\n%s", command, want, got)
			}
		}
	})
}
