// Package duckdb reads a DuckDB database file, or a folder of TABLE.parquet and TABLE.csv files. Its
// legs run in a worker process that may read only that path.
package duckdb

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/combine"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
)

// Config says where the data is.
type Config struct {
	Path string // a database file or a folder
}

// Source is one database file or folder. It is looked at afresh by every statement.
type Source struct {
	path    string
	dialect *render.Dialect
}

var _ adapters.Source = (*Source)(nil)

// Open reads nothing, so a path that is missing fails only the statements that need it.
func Open(config Config) (*Source, error) {
	if config.Path == "" {
		return nil, errors.New("a duckdb source needs a path: a database file, or a folder of Parquet or CSV files")
	}
	path, err := filepath.Abs(config.Path)
	if err != nil {
		return nil, err
	}
	s := &Source{path: path}
	s.dialect = s.newDialect()
	return s, nil
}

// Capabilities implements adapters.Source.
func (s *Source) Capabilities() adapters.Capabilities {
	return adapters.Capabilities{Dialect: s.dialect, NeedsWorker: true, FoldsCase: true}
}

// Run implements adapters.Source.
func (s *Source) Run(ctx context.Context, as identity.Credential, leg adapters.Leg, sink rows.Sink) error {
	if as.Mode != identity.Shared {
		return refusal.New(refusal.CredentialUnavailable, "files can be read only under a shared identity")
	}
	return s.run(ctx, leg, sink)
}

// Verify implements adapters.Source.
func (s *Source) Verify(ctx context.Context, _ identity.Verification, leg adapters.Leg, sink rows.Sink) error {
	return s.run(ctx, leg, sink)
}

// Close implements adapters.Source. Nothing is open between statements.
func (s *Source) Close() {}

func (s *Source) run(ctx context.Context, leg adapters.Leg, sink rows.Sink) error {
	if leg.Worker == nil {
		return refusal.From(errors.New("no worker was reserved for a DuckDB leg"))
	}
	ctx, cancel := adapters.Until(ctx, leg.Deadline, adapters.ErrDeadline)
	defer cancel()
	return explainChangedType(explainCSV(leg.Worker.Run(ctx, combine.Job{Statement: leg.Statement, Readable: s.path}, sink)))
}
