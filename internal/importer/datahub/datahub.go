// Package datahub imports from DataHub's GraphQL API.
package datahub

import (
	"context"
	"errors"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/metadata"
)

// Provider reads a server. Each parameter of its URL, such as platform=postgres, is a search filter for datasets.
type Provider struct{ metadata.Server }

// Capabilities implements importer.Provider.
func (Provider) Capabilities() importer.Capabilities { return metadata.Capabilities }

// Read implements importer.Provider.
func (p Provider) Read(ctx context.Context, source importer.Source) (*importer.Draft, error) {
	base, filter, err := p.Locate()
	if err != nil {
		return nil, err
	}
	server, draft := api{p.Server, base.JoinPath("api/graphql")}, &importer.Draft{}
	datasets, err := scroll[dataset](ctx, server, datasetsQuery, "DATASET", filter)
	if err != nil {
		return nil, err
	}
	metrics, err := scroll[metric](ctx, server, metricsQuery, "METRIC", nil)
	if errors.Is(err, errNotInSchema) {
		draft.Omit("all metrics", "%s", err)
	} else if err != nil {
		return nil, err
	}
	return draft, metadata.Draft(ctx, source, draft, entriesOf(datasets, draft), metricsOf(metrics, draft))
}
