package clients_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/sutura-proxy/sutura-proxy/compose"
)

// cancelling runs a client that asks about the view stuck, and cancels when it can read a line from cue.
// The line comes once the statement is waiting for a lock on the view's table, and the wait must then end
// at the source while the lock is still held.
func cancelling(use func(t *testing.T, s server, cue io.Reader) string) client {
	return func(t *testing.T, s server) string {
		holder := compose.Postgres(t).Connect(t, s.data)
		defer func() { _ = holder.Close(t.Context()) }()
		_, err := holder.Exec(t.Context(), "begin; lock table "+s.stuck)
		must(t, err)
		cue, prompter, err := os.Pipe()
		must(t, err)
		defer func() { _, _ = cue.Close(), prompter.Close() }()
		var watcher sync.WaitGroup
		defer watcher.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		watcher.Go(func() { err = watchCancel(ctx, holder, prompter) })
		transcript := use(t, s, cue)
		watcher.Wait()
		must(t, err)
		return transcript
	}
}

func watchCancel(ctx context.Context, holder *pgx.Conn, prompter io.Writer) error {
	if err := awaitBlocking(ctx, holder, true); err != nil {
		return fmt.Errorf("no statement waited for the lock: %w", err)
	}
	if _, err := fmt.Fprintln(prompter); err != nil {
		return err
	}
	if err := awaitBlocking(ctx, holder, false); err != nil {
		return fmt.Errorf("the cancel did not reach the source: %w", err)
	}
	return nil
}

func awaitBlocking(ctx context.Context, holder *pgx.Conn, want bool) error {
	const query = "select exists (select from pg_locks where not granted and pg_backend_pid() = any(pg_blocking_pids(pid)))"
	for {
		var blocking bool
		if err := holder.QueryRow(ctx, query).Scan(&blocking); err != nil || blocking == want {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}
