package clients_test

import (
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// patience bounds a client that hangs.
const patience = 5 * time.Minute

// script is a client in a process of its own. It runs in testdata, and its output is its transcript.
type script struct {
	command     []string
	environment []string
}

func run(command ...string) script { return script{command: command} }

func (c script) use(t *testing.T, s server) string { return c.useUntil(t, s, nil) }

// useUntil gives the script its cue on standard input.
func (c script) useUntil(t *testing.T, s server, cue io.Reader) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var transcript, complaints strings.Builder
	process := exec.CommandContext(ctx, c.command[0], c.command[1:]...)
	process.Dir, process.Stdin, process.Stdout, process.Stderr = "testdata", cue, &transcript, &complaints
	process.Env = slices.Concat(s.environment(), c.environment, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "LC_ALL=C.UTF-8", "TZ=Europe/Berlin", "PYTHONDONTWRITEBYTECODE=1",
	})
	if err := process.Run(); err != nil {
		t.Fatalf("against %s: %v\n%s\nafter:\n%s", s.name, err, ending(&complaints), ending(&transcript))
	}
	return transcript.String()
}

func ending(output *strings.Builder) string { return output.String()[max(output.Len()-2000, 0):] }
