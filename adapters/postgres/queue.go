package postgres

import (
	"context"
	"sync"
)

// queue hands out a fixed number of places to subjects in turn. Channels serve waiters in order, and
// only one of a subject's waiters stands in the common line, so a subject with many delays others by one.
type queue struct {
	places chan struct{}

	mu    sync.Mutex
	lines map[string]*line
}

// line is one subject's waiters.
type line struct {
	head    chan struct{}
	waiting int
}

func newQueue(places int) *queue {
	return &queue{places: make(chan struct{}, places), lines: map[string]*line{}}
}

func (q *queue) enter(ctx context.Context, subject string) error {
	own := q.count(subject, 1)
	defer q.count(subject, -1)
	if err := take(ctx, own.head); err != nil {
		return err
	}
	defer func() { <-own.head }()
	return take(ctx, q.places)
}

func (q *queue) leave() { <-q.places }

func (q *queue) free() int { return cap(q.places) - len(q.places) }

func (q *queue) count(subject string, change int) *line {
	q.mu.Lock()
	defer q.mu.Unlock()
	own := q.lines[subject]
	if own == nil {
		own = &line{head: make(chan struct{}, 1)}
		q.lines[subject] = own
	}
	if own.waiting += change; own.waiting == 0 {
		delete(q.lines, subject)
	}
	return own
}

func take(ctx context.Context, places chan<- struct{}) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	select {
	case places <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
