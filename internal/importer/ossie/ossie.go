// Package ossie imports Apache Ossie semantic models. Each dataset becomes a model, and a view that has
// its fields, those of the datasets that it is related to, and the metrics that aggregate its rows.
package ossie

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/sqlexpr"
)

// Provider reads a YAML or JSON file, or a folder of YAML files.
type Provider struct{ importer.Files }

// Capabilities implements importer.Provider.
func (Provider) Capabilities() importer.Capabilities {
	return importer.Capabilities{Metrics: true, Relationships: true, Descriptions: true, Labels: true}
}

// Read implements importer.Provider.
func (p Provider) Read(ctx context.Context, source importer.Source) (*importer.Draft, error) {
	draft := &importer.Draft{}
	documents, err := importer.ReadFiles[document](p.Files, draft)
	if err != nil {
		return nil, err
	}
	for _, d := range documents {
		if d.Models == nil {
			d.Models = []semanticModel{d.semanticModel}
		}
		for _, model := range d.Models {
			if err := model.understood(); err != nil {
				draft.Omit("semantic model "+model.Name, "%s", err)
			} else if err := p.readModel(ctx, source, draft, model); err != nil {
				return nil, err
			}
		}
	}
	return draft, nil
}

// located is a dataset whose table the source has.
type located struct {
	dataset
	model *importer.Model
	table *importer.Table
	view  *importer.View
}

// schema is one semantic model, whose names mean nothing in another.
type schema struct {
	draft    *importer.Draft
	written  semanticModel
	datasets []*located
	joins    importer.Joins
}

func (p Provider) readModel(ctx context.Context, source importer.Source, draft *importer.Draft, model semanticModel) error {
	s := &schema{draft: draft, written: model}
	for _, d := range model.Datasets {
		switch err := s.locate(ctx, p.Files, source, d); {
		case importer.IsUnfit(err):
			draft.Omit("dataset "+d.Name, "%s", err)
		case err != nil:
			return err
		}
	}
	for _, r := range model.Relationships {
		if err := s.relate(r); err != nil {
			s.joins.Skip(strings.ToLower(r.From), strings.ToLower(r.To))
			draft.Omit("relationship "+r.Name, "%s", err)
		}
	}
	for _, d := range s.datasets {
		s.addDimensions(d)
		for _, m := range d.Metrics {
			s.addMetric(m, d)
		}
	}
	for _, m := range model.Metrics {
		s.addMetric(m, nil)
	}
	return nil
}

func (s *schema) locate(ctx context.Context, files importer.Files, source importer.Source, d dataset) error {
	name := strings.ToLower(d.Name)
	if slices.ContainsFunc(s.draft.Models, func(m *importer.Model) bool { return m.Name == name }) {
		return importer.Unfitf("another dataset has its name; import semantic model %s on its own", s.written.Name)
	}
	tableName, err := sqlexpr.TableName(d.Source)
	if err := cmp.Or(err, d.understood()); err != nil {
		return err
	}
	table, err := files.Table(ctx, source, s.draft, tableName)
	if err != nil {
		return err
	}
	found := &located{d, &importer.Model{Name: name, Table: table.Name}, table, &importer.View{Name: name, Description: d.Description, Model: name}}
	found.model.DeclareAny(table)
	s.datasets, s.draft.Models, s.draft.Views = append(s.datasets, found), append(s.draft.Models, found.model), append(s.draft.Views, found.view)
	return nil
}

func (s *schema) dataset(name string) (*located, error) {
	if i := slices.IndexFunc(s.datasets, func(d *located) bool { return strings.EqualFold(d.Name, name) }); i >= 0 {
		return s.datasets[i], nil
	}
	return nil, importer.Unfitf("dataset %s is not carried", name)
}

func (s *schema) relate(r relationship) error {
	from, fromColumns, fromErr := s.end(r.From, r.FromColumns)
	to, toColumns, toErr := s.end(r.To, r.ToColumns)
	if err := cmp.Or(fromErr, toErr, r.understood()); err != nil {
		return err
	}
	return s.joins.Relate(s.draft, from, to, fromColumns, toColumns)
}

func (s *schema) end(dataset string, names []string) (_ *importer.Model, columns []importer.Column, _ error) {
	d, err := s.dataset(dataset)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		e, err := d.fieldOrColumn(name)
		if err != nil {
			return nil, nil, err
		}
		if e.Model == nil {
			return nil, nil, importer.Unfitf("%s is an expression, and a relationship only matches columns", name)
		}
		columns = append(columns, e.Column)
	}
	return d.model, columns, nil
}
