// Package execute runs a bound statement: it plans it, admits it, runs its legs with their credentials
// and combines them, within the working set, the row cap and the deadline.
package execute

import (
	"log/slog"
	"time"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/combine"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/legs"
)

// Limits bound every statement.
type Limits struct {
	Deadline     time.Duration
	WorkingSet   int64 // bytes
	MaxRows      int64
	ParallelLegs int
}

// Source is an adapter, and how the config says to use it.
type Source struct {
	Adapter  adapters.Source
	Mode     identity.Mode
	Login    identity.Login // the shared identity
	Deadline time.Duration  // 0 for none of its own
}

// Options configure an Engine.
type Options struct {
	Sources map[string]Source
	Workers *combine.Pool
	Limits  Limits
	Passes  legs.Passes
	Log     *slog.Logger
}

// Engine runs statements. It is safe for concurrent use.
type Engine struct {
	options  Options
	planning map[string]legs.Source
	combiner *render.Dialect
}

// New returns an engine. It does not own the sources or the workers.
func New(options Options) *Engine {
	e := &Engine{options: options, planning: map[string]legs.Source{}, combiner: render.DuckDB()}
	for name, source := range options.Sources {
		e.planning[name] = source.Adapter.Capabilities().Dialect
	}
	return e
}

// Limits returns the bounds that the engine holds.
func (e *Engine) Limits() Limits { return e.options.Limits }

// credential is what a caller's leg runs under. Nothing but a shared source ever gets the shared identity.
func (s Source) credential(name string, _ identity.Caller) (identity.Credential, error) {
	if s.Mode != identity.Shared {
		return identity.Credential{}, refusal.New(refusal.CredentialUnavailable, "there is no credential for you at source %q", name)
	}
	return identity.Credential{Mode: s.Mode, Login: s.Login}, nil
}
