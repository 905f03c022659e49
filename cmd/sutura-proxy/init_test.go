package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestInitThenServe(t *testing.T) {
	s := newShop(t)
	catalog := filepath.Join(s.folder, "catalog.yaml")
	if err := os.Remove(catalog); err != nil {
		t.Fatal(err)
	}
	drafted := must(exec.CommandContext(t.Context(), binary, "init", "--config", s.config, "--source", "shop").Output())
	if err := os.WriteFile(catalog, drafted, 0o600); err != nil {
		t.Fatal(err)
	}
	_, address := s.serve(t)
	conn := must(connect(t, address, must(s.Mint("alice", "sutura", nil)), plaintext))
	expectCell(t, conn.ExecParams(t.Context(), "select total_amount from sales", nil, nil, nil, nil), "3.75")
}

func TestAServersTokenIsSentAndNeverPrinted(t *testing.T) {
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.Header.Get("Authorization"), http.StatusUnauthorized)
	}))
	defer echo.Close()
	for format, variable := range map[string]string{"datahub": "DATAHUB_GMS_TOKEN", "openmetadata": "OPENMETADATA_TOKEN"} {
		command := exec.CommandContext(t.Context(), binary, "import", format, echo.URL, "--config", newShop(t).config, "--source", "shop")
		command.Env = []string{variable + "=hunter2"}
		if output, err := command.CombinedOutput(); err == nil || !strings.Contains(string(output), `HTTP 401: "Bearer [secret]`) {
			t.Errorf("%s: got %v and %s", format, err, output)
		}
	}
}
