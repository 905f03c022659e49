// Package cube imports Cube's YAML data model. Each cube becomes a model, and a view that has its
// measures, its dimensions, and those of the cubes that it joins many-to-one.
package cube

import (
	"cmp"
	"context"
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/sqlexpr"
)

// Provider reads a YAML file, or a folder of them.
type Provider struct{ importer.Files }

// Capabilities implements importer.Provider.
func (Provider) Capabilities() importer.Capabilities {
	return importer.Capabilities{Metrics: true, Relationships: true, Descriptions: true}
}

// located is a cube, with all that it inherits, whose table the source has.
type located struct {
	cube
	model *importer.Model
	table *importer.Table
	// inputs has the measures that others are calculated from, so that each is read once.
	inputs map[string]sqlexpr.Expr
}

type schema struct {
	draft   *importer.Draft
	written []*cube
	cubes   map[string]*located
	joins   importer.Joins
}

// Read implements importer.Provider.
func (p Provider) Read(ctx context.Context, source importer.Source) (*importer.Draft, error) {
	s := &schema{draft: &importer.Draft{}, cubes: map[string]*located{}}
	documents, err := importer.ReadFiles[document](p.Files, s.draft, "node_modules")
	if err != nil {
		return nil, err
	}
	for _, d := range documents {
		s.written = append(s.written, d.Cubes...)
		for _, view := range d.Views {
			s.draft.Omit("Cube view "+view.Name, "its members are in the views of their own cubes")
		}
	}
	var carried []*located
	for _, c := range s.written {
		switch found, err := s.locate(ctx, p.Files, source, c); {
		case importer.IsUnfit(err):
			s.draft.Omit("cube "+c.Name, "%s", err)
		case err != nil:
			return nil, err
		default:
			s.cubes[c.Name], carried = found, append(carried, found)
		}
	}
	s.relate(carried)
	for _, c := range carried {
		s.addView(c)
	}
	return s.draft, nil
}

func (s *schema) locate(ctx context.Context, files importer.Files, source importer.Source, written *cube) (*located, error) {
	c, err := s.inherit(*written, len(s.written))
	if err != nil {
		return nil, err
	}
	if s.cubes[c.Name] != nil {
		return nil, importer.Unfitf("it is defined twice")
	}
	name, err := sqlexpr.TableName(cmp.Or(c.SQLTable, c.SQL))
	if err != nil {
		return nil, err
	}
	table, err := files.Table(ctx, source, s.draft, name)
	if err != nil {
		return nil, err
	}
	return &located{c, &importer.Model{Name: c.Name, Table: table.Name}, table, map[string]sqlexpr.Expr{}}, nil
}

// inherit merges into a cube those that it extends, of which there are at most so many.
func (s *schema) inherit(c cube, atMost int) (cube, error) {
	if err := importer.Understood(c.Rest, presentation...); err != nil || c.Extends == "" {
		return c, err
	}
	i := slices.IndexFunc(s.written, func(other *cube) bool { return other.Name == c.Extends })
	if i < 0 || atMost == 0 {
		return c, importer.Unfitf("it extends %s, which is not defined, or extends it in turn", c.Extends)
	}
	parent, err := s.inherit(*s.written[i], atMost-1)
	if c.SQLTable == "" && c.SQL == "" {
		c.SQLTable, c.SQL = parent.SQLTable, parent.SQL
	}
	c.Joins, c.Measures = override(parent.Joins, c.Joins), override(parent.Measures, c.Measures)
	c.Dimensions, c.Segments = override(parent.Dimensions, c.Dimensions), override(parent.Segments, c.Segments)
	return c, err
}

type member interface{ name() string }

func find[T member](members []T, name string) *T {
	if i := slices.IndexFunc(members, func(m T) bool { return m.name() == name }); i >= 0 {
		return &members[i]
	}
	return nil
}

func override[T member](inherited, own []T) []T {
	return append(slices.DeleteFunc(slices.Clone(inherited), func(m T) bool { return find(own, m.name()) != nil }), own...)
}
