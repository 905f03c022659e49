package adapters

import (
	"context"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// ErrDeadline ends a call whose Bounds ran out before its context did.
var ErrDeadline = refusal.New(refusal.DeadlineExceeded, "the source did not answer before the deadline")

// Until leaves alone a context that ends in time, because its cause names the limit that governed.
func Until(ctx context.Context, deadline time.Time, cause error) (context.Context, context.CancelFunc) {
	if own, ok := ctx.Deadline(); deadline.IsZero() || ok && !own.After(deadline) {
		return ctx, func() {}
	}
	return context.WithDeadlineCause(ctx, deadline, cause)
}
