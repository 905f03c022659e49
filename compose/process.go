package compose

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"
)

const (
	startPatience = 5 * time.Minute
	stopPatience  = 10 * time.Second
)

// Spawn runs a server until the test ends. It returns, with the pattern's groups, once the server has printed a match.
func Spawn(t testing.TB, command *exec.Cmd, ready *regexp.Regexp) []string {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	command.Stdout, command.Stderr = log, log
	exited := supervise(t, command)
	for giveUp := time.After(startPatience); ; {
		said, _ := os.ReadFile(log.Name())
		if match := ready.FindStringSubmatch(string(said)); match != nil {
			return match[1:]
		}
		select {
		case <-time.After(20 * time.Millisecond):
			continue
		case <-exited:
		case <-giveUp:
		case <-t.Context().Done():
		}
		said, _ = os.ReadFile(log.Name())
		t.Fatalf("%s did not start:\n%s", filepath.Base(command.Path), tail(said))
	}
}

func supervise(t testing.TB, command *exec.Cmd) <-chan struct{} {
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = command.Wait() // a server that ends early fails its clients
		close(exited)
	}()
	t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM)
		defer time.AfterFunc(stopPatience, func() { _ = command.Process.Kill() }).Stop()
		<-exited
	})
	return exited
}
