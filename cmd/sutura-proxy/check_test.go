package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func expectCheck(t *testing.T, s shop, code int, wants ...string) {
	t.Helper()
	p := start(t, "check", "--config", s.config)
	if p.exitCode() != code {
		t.Errorf("exit code %d, want %d:\n%s", p.exitCode(), code, p.output())
	}
	for _, want := range wants {
		if !strings.Contains(p.output(), want) {
			t.Errorf("%q is not in:\n%s", want, p.output())
		}
	}
}

func TestCheckShowsProgress(t *testing.T) {
	expectCheck(t, newShop(t), 0, "checking models: 1\ncomputing anchors: 1\nverified sha256:")
}

func TestCheckReportsBothFilesInOneRun(t *testing.T) {
	expectCheck(t, newShop(t, "listen:", "lisen:", "filter: open", "filter: opn", "sum(sales.amount)", "sum(sales.amont)"), 1,
		"sutura.yaml:2: ", "catalog.yaml:7: ", "catalog.yaml:10: ")
	expectCheck(t, newShop(t, "audit.jsonl", "absent/audit.jsonl", "value: 1.50", "value: 1.51"), 1, "sutura.yaml:4: ", "catalog.yaml:12: ")
}

func TestCheckNamesWhatIsWrongWithACSVFile(t *testing.T) {
	for file, want := range map[string]string{
		"id;amount\n1;1.50\n2;2,25\n":      `sales.csv, in column amount, is not numeric(9,2): "2,25"`,
		"Sales\n\nid,amount\n1,1.50\n":     `first row starts with "Sales"`,
		"Sales,\nid,amount\n1,1.50\n":      "with no title above it",
		"id,amount\n1,1.50\n2,2,25\n3,1\n": "sales.csv:3: Original Line: 2,2,25",
	} {
		s := newShop(t)
		if err := os.WriteFile(filepath.Join(s.folder, "data", "sales.csv"), []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
		expectCheck(t, s, 1, "catalog.yaml:2: ", want)
	}
}
