package session

import (
	"encoding/binary"
	"iter"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// Receiver is given the answer to a statement, in order. An answer ends with Complete, Suspended or
// Empty, or else the call that produced it returns an error.
//
// Row and CopyData may block, which holds back the statement; their error fails it. What they are
// passed is valid only during the call.
type Receiver interface {
	Notice(Notice)
	// Columns precedes the rows of Query. A caller of Execute asks DescribePortal.
	Columns(Result)
	// Deadline is the time by which the rest of this answer must have been taken.
	Deadline(time.Time)
	Row(Row) error

	CopyBegin(format rows.Format, columns int)
	CopyData([]byte) error
	CopyDone()

	Complete(tag string)
	// Suspended ends an Execute that reached its row limit.
	Suspended()
	// Empty answers text that held no statement.
	Empty()
}

// Result describes the rows of a statement.
type Result struct {
	HasRows bool // a SELECT can have rows and no columns
	Columns []semantic.Column
	Formats []rows.Format // one for each column
}

func textResult(columns []semantic.Column) Result {
	return Result{HasRows: true, Columns: columns, Formats: make([]rows.Format, len(columns))}
}

// Row is one row, encoded as a whole DataRow message.
type Row []byte

// tuple is the row without its message header: a count of cells, then each with its length.
func (r Row) tuple() []byte { return r[5:] }

// Cells yields each column's number and value. NULL is nil.
func (r Row) Cells() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		rest := r.tuple()[2:]
		for i := 0; len(rest) > 0; i++ {
			size := int32(binary.BigEndian.Uint32(rest))
			rest = rest[4:]
			var cell []byte
			if size >= 0 {
				cell, rest = rest[:size], rest[size:]
			}
			if !yield(i, cell) {
				return
			}
		}
	}
}

// Severity is the level of a Notice.
type Severity string

// The severities that a session sends.
const (
	SeverityNotice  Severity = "NOTICE"
	SeverityWarning Severity = "WARNING"
)

// Notice is a message that does not end a statement.
type Notice struct {
	Severity Severity
	Code     refusal.Code
	Message  string
}

func (s *Session) notify(out Receiver, notice Notice) {
	if s.settings.current.shows(notice.Severity) {
		out.Notice(notice)
	}
}

func (s *Session) warn(out Receiver, code refusal.Code, message string) {
	s.notify(out, Notice{Severity: SeverityWarning, Code: code, Message: message})
}
