package clients_test

import (
	"path/filepath"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/compose"
)

func python(prefix string, args ...string) script {
	return run(append([]string{filepath.Join(prefix, "bin", "python")}, args...)...)
}

func testDriver(t *testing.T, driver script, declared ...difference) {
	t.Helper()
	startServers(t).compare(t, cancelling(driver.useUntil), declared...)
}

func TestJDBC(t *testing.T) {
	java := run(compose.Program(t, "java"), "-XX:TieredStopAtLevel=1", "-cp", compose.JDBCDriver(t), "Jdbc.java")
	// The proxy's columns name no table, so the driver cannot look up whether they allow NULL.
	testDriver(t, java, difference{"nullable: yes", "nullable: unknown"})
}

func TestODBC(t *testing.T) {
	prefix := compose.Conda(t, "psqlodbc", "pyodbc")
	for name, options := range map[string]string{"cursors off": "UseDeclareFetch=0", "cursors on": "UseDeclareFetch=1;Fetch=50"} {
		t.Run(name, func(t *testing.T) {
			testDriver(t, python(prefix, "use_odbc.py", filepath.Join(prefix, "lib", "psqlodbcw.so"), options))
		})
	}
}

func pythonDrivers(t *testing.T) string {
	onlyInTestAll(t)
	return compose.Conda(t, "psycopg>=3.2", "psycopg2", "asyncpg", "sqlalchemy>=2", "pandas")
}

func TestPsycopg2(t *testing.T) { testDriver(t, python(pythonDrivers(t), "use_psycopg2.py")) }
func TestPsycopg3(t *testing.T) { testDriver(t, python(pythonDrivers(t), "use_psycopg.py")) }
func TestAsyncpg(t *testing.T)  { testDriver(t, python(pythonDrivers(t), "use_asyncpg.py")) }

func TestSQLAlchemy(t *testing.T) {
	onlyInTestAll(t)
	t.Run("1.4", func(t *testing.T) { testDriver(t, python(superset(t), "use_sqlalchemy.py", "psycopg2")) })
	for _, driver := range []string{"psycopg2", "psycopg"} {
		t.Run("2 on "+driver, func(t *testing.T) { testDriver(t, python(pythonDrivers(t), "use_sqlalchemy.py", driver)) })
	}
}

func TestADBC(t *testing.T) {
	onlyInTestAll(t)
	testDriver(t, python(compose.Conda(t, "adbc-driver-postgresql", "pyarrow", "importlib_resources"), "use_adbc.py"))
}

func TestNodePostgres(t *testing.T) {
	onlyInTestAll(t)
	node := run(compose.Program(t, "node"), "use_node.cjs")
	node.environment = []string{"NODE_PATH=" + compose.NodeModules(t, "pg@8", "pg-cursor@2")}
	testDriver(t, node)
}
