package clients_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// client uses a server, and returns a transcript of what it saw.
type client func(*testing.T, server) string

// difference is a place where the proxy is meant to differ: the text of each transcript there.
type difference struct{ postgres, proxy string }

func (s servers) compare(t *testing.T, use client, declared ...difference) {
	t.Helper()
	want := use(t, s.postgres)
	if want == "" {
		t.Fatal("the client saw nothing of PostgreSQL")
	}
	for _, d := range declared {
		if !strings.Contains(want, d.postgres) {
			t.Errorf("a difference is declared at %q, which PostgreSQL did not say", d.postgres)
		}
		want = strings.ReplaceAll(want, d.postgres, d.proxy)
	}
	if got := use(t, s.proxy); got != want {
		t.Errorf("the transcripts differ:\n%s", diff(t, want, got))
	}
}

func diff(t *testing.T, postgres, proxy string) string {
	command := exec.Command("diff", "-U2", "postgres", "proxy")
	command.Dir = t.TempDir()
	must(t, os.WriteFile(filepath.Join(command.Dir, "postgres"), []byte(postgres), 0o600))
	must(t, os.WriteFile(filepath.Join(command.Dir, "proxy"), []byte(proxy), 0o600))
	output, _ := command.CombinedOutput() // its status says only that they differ
	return string(output[:min(len(output), 5000)])
}
