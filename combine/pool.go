// Package combine runs generated SQL in DuckDB, in worker processes that hold its bounds.
package combine

import (
	"context"
	"errors"
	"log/slog"

	"github.com/sutura-proxy/sutura-proxy/internal/rows"
)

// Options size a pool.
type Options struct {
	Workers    int
	WorkingSet int64 // bytes, for each worker
	Log        *slog.Logger
}

// Pool is a fixed number of worker processes.
type Pool struct{ options Options }

// Worker is one reservation of one process.
type Worker struct{}

// ServeIfWorker serves jobs and exits in a worker process, and returns at once in any other.
func ServeIfWorker() {}

// NewPool starts the workers.
func NewPool(options Options) (*Pool, error) { return &Pool{options}, nil }

// Size is the number of workers.
func (p *Pool) Size() int { return p.options.Workers }

// Close ends the workers.
func (p *Pool) Close() {}

// Reserve waits for n workers.
func (p *Pool) Reserve(ctx context.Context, n int) ([]*Worker, error) {
	return nil, errors.ErrUnsupported
}

// Release ends the reservation.
func (w *Worker) Release() {}

// Run sends a job's result to the sink.
func (w *Worker) Run(ctx context.Context, job Job, sink rows.Sink) error {
	return errors.ErrUnsupported
}
