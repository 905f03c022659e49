package proxy

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/internal/config"
	"github.com/sutura-proxy/sutura-proxy/internal/execute"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// Source is one source, open for a command that writes a catalog. It is an importer.Source, and is
// only ever asked under its verification identity.
type Source struct {
	name   string
	engine *execute.Engine
	proxy  *Proxy
}

// OpenSource reads only the sources of a config file, and opens the one named.
func OpenSource(configPath, name string) (*Source, error) {
	settings, err := config.LoadSources(configPath)
	if err != nil {
		return nil, err
	}
	i := slices.Index(settings.SourceNames(), name)
	if i < 0 {
		return nil, fmt.Errorf("%s has no source %q; it has %s", configPath, name, strings.Join(settings.SourceNames(), ", "))
	}
	settings.Sources = settings.Sources[i : i+1]
	p := &Proxy{config: settings, log: slog.New(slog.DiscardHandler)}
	engine, err := p.openEngine(0, nil)
	if err != nil {
		p.Close()
		return nil, err
	}
	return &Source{name, engine, p}, nil
}

// Name is the source's name in the config.
func (s *Source) Name() string { return s.name }

// Describe lists the columns that a table really has, with types that fit its rows where it declares none.
func (s *Source) Describe(ctx context.Context, table []string) (columns []adapters.Column, err error) {
	err = s.engine.Inspect(ctx, s.name, func(adapter adapters.Source, as identity.Verification, within adapters.Bounds) (err error) {
		describe := adapter.Describe
		if lister, ok := adapter.(adapters.Lister); ok {
			describe = lister.Fit
		}
		columns, err = describe(ctx, as, table, within)
		return err
	})
	return columns, err
}

// List names the tables that the source has.
func (s *Source) List(ctx context.Context) (tables []adapters.Table, err error) {
	err = s.engine.Inspect(ctx, s.name, func(adapter adapters.Source, as identity.Verification, within adapters.Bounds) (err error) {
		lister, ok := adapter.(adapters.Lister)
		if !ok {
			return errors.New("its adapter cannot list them")
		}
		tables, err = lister.List(ctx, as, within)
		return err
	})
	return tables, err
}

// Verify makes the checks that a bundle must pass at boot.
func (s *Source) Verify(ctx context.Context, bundle *semantic.Bundle) error {
	return s.engine.Verify(ctx, bundle)
}

// Close releases the source's connections and the workers.
func (s *Source) Close() { s.proxy.Close() }
