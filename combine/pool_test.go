package combine

import (
	"context"
	"errors"
	"runtime"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

func TestReservationsOfAnySizeAllFinish(t *testing.T) {
	pool := newPool(t, 3, 64<<20)
	var callers errgroup.Group
	for i := range 30 {
		callers.Go(func() error {
			workers, err := pool.Reserve(t.Context(), 1+i%3)
			for _, w := range workers {
				err = errors.Join(err, w.Run(t.Context(), query("select 'ok'"), discard))
				w.Release()
			}
			return err
		})
	}
	if err := callers.Wait(); err != nil {
		t.Error(err)
	}
}

func TestASmallReservationWaitsBehindALargeOne(t *testing.T) {
	pool := newPool(t, 2, 64<<20)
	held := reserve(t, pool)
	order := make(chan int, 2)
	take := func(n int) {
		workers, _ := pool.Reserve(t.Context(), n)
		order <- len(workers)
		for _, w := range workers {
			w.Release()
		}
	}
	go take(2)
	for pool.turns.TryAcquire(0) { // until it is in the queue
		runtime.Gosched()
	}
	go take(1)
	held.Release()
	if first, second := <-order, <-order; first != 2 || second != 1 {
		t.Errorf("served %d, then %d", first, second)
	}
}

func TestAWaitEndsWithItsContext(t *testing.T) {
	pool := newPool(t, 1, 64<<20)
	reserve(t, pool)
	ctx, cancel := context.WithCancelCause(t.Context())
	go cancel(errStop)
	_, err := pool.Reserve(ctx, 1)
	expectStop(t, err)
}

func TestMoreWorkersThanExistAreRefused(t *testing.T) {
	if _, err := newPool(t, 1, 64<<20).Reserve(t.Context(), 2); refusal.From(err).Name != refusal.StatementTooComplex {
		t.Errorf("got %v", err)
	}
}

func TestAReleasedWorkerCannotTouchTheNextReservation(t *testing.T) {
	pool := newPool(t, 1, 64<<20)
	old := reserve(t, pool)
	old.Release()
	current := reserve(t, pool)
	old.Release()
	if pool.turns.TryAcquire(1) {
		t.Error("the second Release freed the worker")
	}
	expectCode(t, old, query("select 'x'"), refusal.InternalError)
	expectWorking(t, current)
}

func TestReleaseReplacesADeadWorker(t *testing.T) {
	pool := newPool(t, 1, 64<<20)
	w := reserve(t, pool)
	expectCode(t, w, query("select test_die('')"), refusal.InternalError)
	w.Release()
	if w = reserve(t, pool); !w.process.usable() {
		t.Error("the next caller has to start a process")
	}
}

func TestCloseEndsJobsAndWaits(t *testing.T) {
	pool := newPool(t, 1, 64<<20)
	w := reserve(t, pool)
	running, waiting := hang(t.Context(), t, w), make(chan error)
	go func() {
		_, err := pool.Reserve(t.Context(), 1)
		waiting <- err
	}()
	pool.Close()
	if err := <-running; err == nil {
		t.Error("the running job succeeded")
	}
	if err := <-waiting; !errors.Is(err, errClosed) {
		t.Errorf("the waiting caller got %v", err)
	}
	expectCode(t, w, query("select 'x'"), refusal.AdminShutdown)
	w.Release()
}
