package dbt

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
)

// project is all the definitions that are enabled, in the classic spec.
type project struct {
	draft     *importer.Draft
	models    []*semanticModel
	metrics   []*metric
	dbtModels map[string]dbtModel
	tables    map[*semanticModel]*importer.Table // lacks those that are not carried
}

func gather(draft *importer.Draft, documents []document) *project {
	p := &project{draft: draft, dbtModels: map[string]dbtModel{}, tables: map[*semanticModel]*importer.Table{}}
	for _, d := range documents {
		p.addModels(append(d.SemanticModels, d.SemanticModel)...)
		p.addMetrics("", append(d.Metrics, d.Metric)...)
		for _, model := range d.Models {
			p.dbtModels[model.Name] = model
			if semantics := model.semantics(); semantics != nil && !model.Config.disabled() {
				p.addModels(semantics)
				p.addMetrics(semantics.Name, model.Metrics...)
			}
		}
		if slices.Contains(d.Rest.Keys(), "saved_queries") || slices.Contains(d.Rest.Keys(), "saved_query") {
			draft.Omit("saved queries", "they are questions, and a catalog holds definitions")
		}
	}
	for _, model := range p.models {
		for _, m := range model.Measures {
			if m.CreateMetric && !slices.ContainsFunc(p.metrics, func(other *metric) bool { return other.Name == m.Name }) {
				p.addMetrics("", &metric{Name: m.Name, Description: m.Description, TypeParams: typeParams{Measure: reference{Full: &input{Name: m.Name}}}})
			}
		}
	}
	return p
}

func (p *project) addModels(models ...*semanticModel) {
	for _, model := range models {
		if model != nil && !model.Config.disabled() {
			p.models = append(p.models, model)
		}
	}
}

func (p *project) addMetrics(owner name, metrics ...*metric) {
	for _, m := range metrics {
		if m != nil && !m.Config.disabled() {
			m.nest(owner)
			p.metrics = append(p.metrics, m)
		}
	}
}

// only returns the one definition that has a name.
func only[T any](kind string, wanted name, all []T, nameOf func(T) name) (found T, _ error) {
	count := 0
	for _, candidate := range all {
		if nameOf(candidate) == wanted {
			found, count = candidate, count+1
		}
	}
	if count != 1 {
		return found, importer.Unfitf("%s %q is defined %d times", kind, wanted, count)
	}
	return found, nil
}

func (p *project) metric(wanted name) (*metric, error) {
	return only("metric", wanted, p.metrics, func(m *metric) name { return m.Name })
}

// measureOf finds what a simple metric aggregates, and the semantic model that it is in.
func (p *project) measureOf(m *metric) (*semanticModel, *measure, error) {
	if own := m.TypeParams.Aggregation; inputOf(m.TypeParams.Measure) == nil && own != nil {
		model, err := only("semantic model", own.SemanticModel, p.models, func(s *semanticModel) name { return s.Name })
		found := &measure{Name: m.Name, aggregation: own.aggregation}
		found.Expr = cmp.Or(own.Expr, m.TypeParams.Expr)
		return model, found, err
	}
	wanted := cmp.Or(inputOf(m.TypeParams.Measure), &input{}).Name
	owners, all := map[*measure]*semanticModel{}, []*measure{}
	for _, model := range p.models {
		for _, candidate := range model.Measures {
			owners[candidate], all = model, append(all, candidate)
		}
	}
	found, err := only("measure", wanted, all, func(m *measure) name { return m.Name })
	return owners[found], found, err
}

// refCall takes the model of ref('model') or ref('package', 'model').
var refCall = regexp.MustCompile(`^\s*ref\(\s*(?:['"][^'"]+['"]\s*,\s*)?['"]([^'"]+)['"]\s*\)\s*$`)

// locate asks the source for a semantic model's table.
func (p *project) locate(ctx context.Context, files importer.Files, source importer.Source, model *semanticModel) error {
	if err := importer.Understood(model.Rest, "label", "metadata", "group", "meta"); err != nil {
		return err
	}
	name, err := p.tableName(model)
	if err != nil {
		return err
	}
	table, err := files.Table(ctx, source, p.draft, name)
	if err == nil {
		p.tables[model] = table
	}
	return err
}

func (p *project) tableName(model *semanticModel) ([]string, error) {
	switch relation := model.NodeRelation; {
	case relation.Alias != "" && relation.Schema != "":
		return []string{relation.Schema, relation.Alias}, nil
	case relation.Alias != "":
		return []string{relation.Alias}, nil
	}
	ref := refCall.FindStringSubmatch(model.Model)
	if ref == nil || p.dbtModels[ref[1]].Versions != nil {
		return nil, importer.Unfitf("only dbt can tell the table of %q; run `dbt parse`, and import target/semantic_manifest.json", model.Model)
	}
	return []string{cmp.Or(p.dbtModels[ref[1]].Config.Alias, ref[1])}, nil
}

func (s *semanticModel) String() string { return fmt.Sprint("semantic model ", s.Name) }
