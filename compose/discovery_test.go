package compose

import (
	"errors"
	"os"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"
)

func TestOneServerIsSharedReplacedAndRemoved(t *testing.T) {
	Postgres(t)
	d := discoveryIn(t.TempDir())
	t.Cleanup(func() { _ = d.down() })
	if err := os.WriteFile(string(d), []byte("{cut off"), 0o644); err != nil {
		t.Fatal(err)
	}

	var found [2]*Server
	var starters errgroup.Group
	for i := range found {
		starters.Go(func() (err error) {
			found[i], err = d.up()
			return err
		})
	}
	if err := starters.Wait(); err != nil || *found[0] != *found[1] {
		t.Fatalf("got %+v and %+v, %v", found[0], found[1], err)
	}

	// The file now names a dead server, under the id of a live process.
	dead := found[0]
	dead.PID = os.Getpid()
	if err := errors.Join(dead.stop(), d.record(dead)); err != nil {
		t.Fatal(err)
	}
	fresh, err := d.up()
	if err != nil {
		t.Fatal(err)
	}
	var settings string
	err = fresh.Connect(t, "postgres").QueryRow(t.Context(), `select concat_ws(' ', current_setting('server_version_num')::int / 10000,
		current_setting('listen_addresses'), pg_encoding_to_char(encoding), datlocprovider, datlocale) from pg_database`).Scan(&settings)
	if settings != "18 127.0.0.1 UTF8 b C.UTF-8" {
		t.Errorf("got %q, %v", settings, err)
	}

	if err := errors.Join(d.down(), d.down()); err != nil {
		t.Fatal(err)
	}
	if _, err := fresh.connect(t.Context(), "postgres"); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("after down: %v", err)
	}
	for _, path := range []string{dead.Home, fresh.Home, string(d)} {
		if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("%s is left: %v", path, err)
		}
	}
}

type verdict struct {
	testing.TB
	given string
}

func (v *verdict) Fatalf(string, ...any) { v.given = "fail" }
func (v *verdict) Skipf(string, ...any)  { v.given = "skip" }

func TestAMissingServiceFailsOnlyInCI(t *testing.T) {
	for ci, want := range map[string]string{"": "skip", "true": "fail"} {
		t.Setenv("CI", ci)
		v := &verdict{TB: t}
		if need(v, "a service", errors.New("missing")); v.given != want {
			t.Errorf("CI=%q: got %q, want %q", ci, v.given, want)
		}
	}
}
