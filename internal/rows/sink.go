// Package rows moves rows between PostgreSQL's wire format and Arrow columns.
package rows

import "github.com/apache/arrow-go/v18/arrow"

// BatchSize is the most rows that a producer puts in one batch.
const BatchSize = 8192

// Sink receives a result in order. A batch is valid only during the call, unless it is retained.
// An error stops the producer, which returns that same error.
type Sink func(arrow.RecordBatch) error

// Format is how one column is written on the wire.
type Format int16

// The formats, with the protocol's numbers.
const (
	Text   Format = 0
	Binary Format = 1
)
