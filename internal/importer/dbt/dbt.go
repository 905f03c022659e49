// Package dbt imports a dbt Semantic Layer: semantic_manifest.json, or MetricFlow's YAML in either spec.
//
// MetricFlow lets any metrics be asked together, so they share one view. Each semantic model that they
// aggregate is a fact of that view, and each path of entities out of a fact ends at a model of its own,
// so that listing__user__state and user__state can differ.
package dbt

import (
	"context"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
)

// Provider reads a manifest, a YAML file or a project's folder.
type Provider struct{ importer.Files }

// Capabilities implements importer.Provider. The labels are dbt's tags.
func (Provider) Capabilities() importer.Capabilities {
	return importer.Capabilities{Metrics: true, Relationships: true, Descriptions: true, Labels: true}
}

// Read implements importer.Provider.
func (p Provider) Read(ctx context.Context, source importer.Source) (*importer.Draft, error) {
	draft := &importer.Draft{}
	documents, err := importer.ReadFiles[document](p.Files, draft, "dbt_project.yml", "target", "dbt_packages")
	if err != nil {
		return nil, err
	}
	project := gather(draft, documents)
	if len(project.metrics) == 0 {
		draft.Omit("everything", "%s defines no metric", p.Path)
	}
	for _, model := range project.models {
		switch err := project.locate(ctx, p.Files, source, model); {
		case importer.IsUnfit(err):
			draft.Omit(model.String(), "%s", err)
		case err != nil:
			return nil, err
		}
	}
	newBuilder(project).views()
	return draft, nil
}
