package relay

import (
	"encoding/binary"
	"io"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// The sizes of a header: a length, with a type before it in all but a connection's first packets.
const (
	untyped = 4
	typed   = 5

	maxBody = 10_000
)

// readFrame returns one whole message. pgproto3's readers would buffer bytes that must be relayed.
func readFrame(r io.Reader, header int) ([]byte, error) {
	frame := make([]byte, header)
	if _, err := io.ReadFull(r, frame); err != nil {
		return nil, err
	}
	size := int64(binary.BigEndian.Uint32(frame[header-untyped:])) - untyped
	if size < 0 || size > maxBody {
		return nil, refusal.Mistake(refusal.ProtocolViolation, "invalid message length")
	}
	frame = append(frame, make([]byte, size)...)
	_, err := io.ReadFull(r, frame[header:])
	return frame, err
}

func send(w io.Writer, message pgproto3.Message) error {
	encoded, err := message.Encode(nil)
	if err == nil {
		_, err = w.Write(encoded)
	}
	return err
}

func fatal(failure *refusal.Error) *pgproto3.ErrorResponse {
	return &pgproto3.ErrorResponse{Severity: "FATAL", SeverityUnlocalized: "FATAL", Code: string(failure.Code), Message: failure.Message, Hint: failure.Hint}
}
