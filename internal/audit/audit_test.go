package audit_test

import (
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/audit"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// disk keeps each write apart, and takes only half of one while it is full.
type disk struct {
	writes []string
	full   bool
}

var errFull = errors.New("disk full")

func (d *disk) Write(p []byte) (int, error) {
	if d.full {
		d.writes = append(d.writes, string(p[:len(p)/2]))
		return len(p) / 2, errFull
	}
	d.writes = append(d.writes, string(p))
	return len(p), nil
}

func TestRecordNamesTheRefusalButNotItsMessage(t *testing.T) {
	var d disk
	err := audit.New(&d).Write(audit.Record{
		Event: audit.Statement, ID: "a-1", Principal: audit.Principal{Subject: "ana", Agent: "bot"},
		Statement: "select 1\nwhere a < ?", Digest: "d",
		Legs:    []audit.Leg{{Source: "sales", Identity: identity.Shared, SQL: "SELECT $1"}},
		Outcome: audit.OutcomeOf(refusal.New(refusal.DimensionValueNotAllowed, "%q is not allowed", "private")),
	})
	if err != nil {
		t.Fatal(err)
	}
	const want = `"event":"statement","id":"a-1","principal":{"subject":"ana","agent":"bot"},` +
		`"statement":"select 1\nwhere a < ?","digest":"d","legs":[{"source":"sales","identity":"shared","sql":"SELECT $1"}],` +
		`"outcome":{"sqlstate":"22023","refusal":"dimension_value_not_allowed"}}` + "\n"
	if _, got, _ := strings.Cut(d.writes[0], `Z",`); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestConcurrentRecordsAreOneWriteEach(t *testing.T) {
	var d disk
	var writers sync.WaitGroup
	log := audit.New(&d)
	for range 50 {
		writers.Go(func() {
			if err := log.Write(audit.Record{Event: audit.Login}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if len(d.writes) != 50 {
		t.Errorf("%d writes, want 50", len(d.writes))
	}
}

func TestATornLineDoesNotSpoilTheNext(t *testing.T) {
	d := disk{full: true}
	log := audit.New(&d)
	if err := log.Write(audit.Record{ID: "lost"}); !errors.Is(err, errFull) {
		t.Fatalf("got %v, want the writer's error", err)
	}
	d.full = false
	if err := log.Write(audit.Record{ID: "kept"}); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.Join(d.writes, ""), "\n")
	var record audit.Record
	if err := json.Unmarshal([]byte(lines[1]), &record); err != nil || record.ID != "kept" {
		t.Errorf("second line %q: %v", lines[1], err)
	}
}
