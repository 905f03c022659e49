// Package clients_test runs real drivers and tools against the proxy, over TLS and with a token.
//
// A client prints what it sees. It runs twice: against the proxy, and against a PostgreSQL that holds the
// views as tables. The two transcripts must be the same, so every expected value comes from PostgreSQL.
package clients_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/combine"
)

func TestMain(m *testing.M) {
	combine.ServeIfWorker()
	os.Exit(m.Run())
}

func onlyInTestAll(t *testing.T) {
	t.Helper()
	if os.Getenv("SUTURA_TEST_ALL") != "1" {
		t.Skip("it runs in make test-all")
	}
}

func testdata(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
