package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestImportFromFilesThenServe(t *testing.T) {
	const project = "\ufeffmodels:\r\n" +
		"  - name: sales\r\n" +
		"    semantic_model: true\r\n" +
		"    metrics: [{name: largest, agg: max, expr: amount}, {name: lost, agg: sum, expr: absent}]\r\n"
	s := newShop(t)
	path := filepath.Join(s.folder, "schema.yml")
	if err := os.WriteFile(path, []byte(project), 0o600); err != nil {
		t.Fatal(err)
	}
	var listed strings.Builder
	command := exec.CommandContext(t.Context(), binary, "import", "dbt", path, "--config", s.config, "--source", "shop")
	command.Stderr = &listed
	if err := os.WriteFile(filepath.Join(s.folder, "catalog.yaml"), must(command.Output()), 0o600); err != nil {
		t.Fatal(err)
	}
	if want := "not carried: metric lost: table sales has no column \"absent\"\n"; listed.String() != want {
		t.Errorf("got %q, want %q", listed.String(), want)
	}
	_, address := s.serve(t)
	conn := must(connect(t, address, must(s.Mint("alice", "sutura", nil)), plaintext))
	expectCell(t, conn.ExecParams(t.Context(), "select largest from metrics", nil, nil, nil, nil), "2.25")

	if p := start(t, "import", "cube", path, "--config", s.config, "--source", "shop"); p.exitCode() != 1 || !strings.Contains(p.output(), "no definition in this format") {
		t.Errorf("exit code %d for a file of another format:\n%s", p.exitCode(), p.output())
	}
}
