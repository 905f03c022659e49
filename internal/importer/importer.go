// Package importer turns definitions that a team already has into a catalog for review.
//
// A Provider reads one format into a Draft, and leaves out whatever would change its meaning on the
// way. Import writes the draft, puts it through the checks that serving makes, and leaves out what
// fails them, until the rest passes. Everything left out is listed, with the reason.
package importer

import (
	"context"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// Provider is one place that definitions come from. Each passes the suite in importertest.
type Provider interface {
	Capabilities() Capabilities
	// Read fails only if there is nothing to draft from. A definition that it cannot carry is an Omission.
	Read(ctx context.Context, source Source) (*Draft, error)
}

// Capabilities is what a provider carries, where its input has it.
type Capabilities struct {
	Metrics       bool
	Relationships bool
	Descriptions  bool
	Labels        bool
	Glossary      bool
}

// Source is the system that holds the tables. It has the last word on their columns and types.
type Source interface {
	Name() string
	Describe(ctx context.Context, table []string) ([]adapters.Column, error)
	// Verify makes the checks of a boot. What is wrong with the bundle comes as a yamlfile.Problems.
	Verify(ctx context.Context, bundle *semantic.Bundle) error
}

// Catalog is the result of an import.
type Catalog struct {
	YAML    string // it lists the omissions too, as comments
	Omitted []Omission
}

// Import returns a catalog that loads, and passes the checks at its source. With an error, it still
// lists what had been left out by then.
func Import(ctx context.Context, provider Provider, source Source) (Catalog, error) {
	draft, err := provider.Read(ctx, source)
	if err != nil {
		return Catalog{}, err
	}
	text, err := draft.settle(ctx, source)
	return Catalog{YAML: text, Omitted: draft.Omitted}, err
}
