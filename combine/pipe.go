package combine

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"io"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/sutura-proxy/sutura-proxy/combine/internal/engine"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// kind says what a message is. A job takes one round trip:
//
//	parent   begin, batch…, execute (implied if there is no input); interrupt at any time
//	worker   batch…, done
//
// The worker answers every begin with one done, early if it fails, and then skips to the next begin.
// It also says done once it has started.
type kind uint8

const (
	kindBegin kind = iota + 1
	kindBatch
	kindExecute
	kindInterrupt
	kindDone
)

type message struct {
	Kind kind

	Request *request // begin

	Stream int // batch: the input's number, or 0 for the result
	Size   int // batch: the bytes of Arrow IPC that follow the message

	Failure *engine.Failure // done: nil on success
	Retire  bool            // done: the process should take no more jobs
}

// request is the part of a Job that crosses to the worker.
type request struct {
	Statement render.Statement
	Tables    []*tree.Table
	Readable  string
}

const pipeBuffer = 32 << 10

// sender writes messages. Several goroutines may share it.
type sender struct {
	mu      sync.Mutex
	out     *bufio.Writer
	encoder *gob.Encoder
}

func newSender(pipe io.Writer) *sender {
	out := bufio.NewWriterSize(pipe, pipeBuffer)
	return &sender{out: out, encoder: gob.NewEncoder(out)}
}

// send leaves a small batch in the buffer, to share a write with the message that must follow it.
func (s *sender) send(m message, body []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	m.Size = len(body)
	if err := s.encoder.Encode(&m); err != nil {
		return err
	}
	if _, err := s.out.Write(body); err != nil {
		return err
	}
	if m.Kind == kindBatch && m.Size < pipeBuffer/2 {
		return nil
	}
	return s.out.Flush()
}

// batchSink encodes one stream of batches, and passes each to send.
func batchSink(stream int, send func(message, []byte) error) rows.Sink {
	var encoded bytes.Buffer
	writer := ipc.NewWriter(&encoded)
	return func(batch arrow.RecordBatch) error {
		encoded.Reset()
		if err := writer.Write(batch); err != nil {
			return err
		}
		return send(message{Kind: kindBatch, Stream: stream}, encoded.Bytes())
	}
}

// receiver reads messages.
type receiver struct {
	decoder *gob.Decoder
	body    io.LimitedReader
	streams map[int]*ipc.Reader
}

func newReceiver(pipe io.Reader) *receiver {
	// Given a buffered reader, gob reads no further than its message.
	in := bufio.NewReaderSize(pipe, pipeBuffer)
	return &receiver{decoder: gob.NewDecoder(in), body: io.LimitedReader{R: in}, streams: map[int]*ipc.Reader{}}
}

// next skips the last message's batch if nobody read it.
func (r *receiver) next() (message, error) {
	var m message
	if _, err := io.Copy(io.Discard, &r.body); err != nil {
		return m, err
	}
	err := r.decoder.Decode(&m)
	r.body.N = int64(m.Size)
	if m.Kind == kindBegin || m.Kind == kindDone {
		clear(r.streams)
	}
	return m, err
}

// batch reads the rows that follow m. They are valid until the stream's next batch, unless retained.
func (r *receiver) batch(m message) (arrow.RecordBatch, error) {
	if r.streams[m.Stream] == nil {
		reader, err := ipc.NewReader(&r.body, ipc.WithBodySizeLimit(0))
		if err != nil {
			return nil, err
		}
		r.streams[m.Stream] = reader
	}
	return r.streams[m.Stream].Read()
}
