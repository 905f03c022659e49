package pgwire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
)

// The longest bodies accepted. The first two are PostgreSQL's.
const (
	maxStartup  = 10_000
	maxPassword = 65_535
	maxMessage  = 16 << 20
)

// maxKeptBuffer is the most memory that a buffer keeps from one message or write to the next.
const maxKeptBuffer = 256 << 10

// reader frames a client's messages. A body is valid until the next read.
type reader struct {
	*bufio.Reader
	length [4]byte
	body   []byte
}

func (r *reader) message(limit int) (kind byte, body []byte, err error) {
	if cap(r.body) > maxKeptBuffer {
		r.body = nil
	}
	if kind, err = r.ReadByte(); err != nil {
		return 0, nil, err
	}
	body, err = r.packet(limit)
	return kind, body, err
}

// packet reads a length and a body, which is all there is to a start-up message.
func (r *reader) packet(limit int) ([]byte, error) {
	if _, err := io.ReadFull(r, r.length[:]); err != nil {
		return nil, err
	}
	size := int64(binary.BigEndian.Uint32(r.length[:])) - int64(len(r.length))
	if size < 0 || size > int64(limit) {
		return nil, violation("invalid message length: %d bytes, where at most %d are accepted", size, limit)
	}
	r.body = slices.Grow(r.body[:0], int(size))[:size]
	_, err := io.ReadFull(r, r.body)
	return r.body, err
}

// awaitEnd blocks until the stream ends, and consumes nothing. It gives up at the read deadline,
// and when the client has sent more than the buffer holds.
func (r *reader) awaitEnd() (ended bool) {
	for {
		if _, err := r.Peek(r.Buffered() + 1); err != nil {
			return !errors.Is(err, bufio.ErrBufferFull) && !errors.Is(err, os.ErrDeadlineExceeded)
		}
	}
}
