package pgwire

import (
	"net"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
	"github.com/sutura-proxy/sutura-proxy/internal/session"
)

// counter is a stream that only counts its writes.
type counter struct {
	net.Conn
	writes int
}

func (c *counter) SetWriteDeadline(time.Time) error { return nil }

func (c *counter) Write(p []byte) (int, error) {
	c.writes++
	return len(p), nil
}

func TestRowsAreGatheredInAKeptBuffer(t *testing.T) {
	stream := &counter{}
	w := writer{stream: stream}
	row := session.Row(rows.AppendCells(nil, [][]byte{slices.Repeat([]byte("x"), 100)}))
	answer := func(count int) {
		for range count {
			if err := w.Row(row); err != nil {
				t.Fatal(err)
			}
		}
		if err := w.flush(); err != nil {
			t.Fatal(err)
		}
	}
	if answer(100); stream.writes != 1 {
		t.Errorf("a small answer took %d writes", stream.writes)
	}
	if allocations := testing.AllocsPerRun(3, func() { answer(10_000) }); allocations > 0 {
		t.Errorf("a long answer took %v allocations", allocations)
	}
}

func TestAValueCannotForgeAFieldOfAnError(t *testing.T) {
	encoded, err := errorResponse("ERROR", refusal.Mistake(refusal.DataException, "bad value: x\x00C00000")).Encode(nil)
	if err != nil {
		t.Fatal(err)
	}
	var got pgproto3.ErrorResponse
	if err := got.Decode(encoded[5:]); err != nil || got.Code != "22000" {
		t.Errorf("got %+v, %v", got, err)
	}
}
