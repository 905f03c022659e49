// Package duckdb reads a DuckDB database file, or a folder of Parquet and CSV files.
package duckdb

import (
	"context"
	"errors"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
)

// Config says where the data is.
type Config struct{ Path string }

// Source is one file or folder.
type Source struct{}

// Open prepares a source.
func Open(Config) (*Source, error) { return &Source{}, nil }

// Capabilities implements adapters.Source.
func (s *Source) Capabilities() adapters.Capabilities {
	return adapters.Capabilities{Dialect: render.DuckDB(), NeedsWorker: true}
}

// Run implements adapters.Source.
func (s *Source) Run(context.Context, identity.Credential, adapters.Leg, rows.Sink) error {
	return errors.ErrUnsupported
}

// Verify implements adapters.Source.
func (s *Source) Verify(context.Context, identity.Verification, adapters.Leg, rows.Sink) error {
	return errors.ErrUnsupported
}

// Describe implements adapters.Source.
func (s *Source) Describe(context.Context, identity.Verification, []string, adapters.Bounds) ([]adapters.Column, error) {
	return nil, errors.ErrUnsupported
}

// Close implements adapters.Source.
func (s *Source) Close() {}
