package dbt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/sqlexpr"
)

// language takes any Jinja for a name, so that none is ever read as SQL.
var language = sqlexpr.Language{Template: regexp.MustCompile(`(?s)\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}`)}

// site is a model of the catalog: a semantic model's table, in one role.
type site struct {
	*importer.Model
	of    *semanticModel
	table *importer.Table
}

// read restates an expression over the table's columns. Without one, the name is the column's.
func (s *site) read(expr string, of name) (sqlexpr.Expr, error) {
	// A column may be named by a keyword, such as user.
	if e, err := sqlexpr.Column(s.Model, s.table, cmp.Or(expr, string(of))); err == nil || expr == "" {
		return e, err
	}
	return language.Translate(expr, func(names []string) (sqlexpr.Expr, error) {
		if len(names) > 1 || language.Template.MatchString(names[0]) {
			return sqlexpr.Expr{}, importer.Unfitf("%q is not a column of its table", names)
		}
		return sqlexpr.Column(s.Model, s.table, names[0])
	})
}

// join is a step through an entity. The facts that take the same steps share the sites that those lead to.
type join struct {
	*importer.Relationship
	to   *site
	path string // the entities so far, each followed by two underscores
}

// route identifies a site that is joined to.
type route struct {
	via        *site // nil from a fact
	entity     name
	model      *semanticModel
	partitions string // the fact's, which take part in its joins
}

// maxHops is MetricFlow's.
const maxHops = 2

// explore adds to a fact all that it reaches from a site. Seen has the models and the entities on the way there.
func (b *builder) explore(f *fact, from *site, path string, seenModels []*semanticModel, seenEntities []name) {
	for _, entity := range from.of.Entities {
		if slices.Contains(seenEntities, entity.Name) {
			continue
		}
		for _, model := range b.models {
			if key := named(model.Entities, entity.Name); key == nil || key.Type == "foreign" || b.tables[model] == nil || slices.Contains(seenModels, model) {
				continue
			}
			j, err := b.join(f, from, path, entity, model)
			if err != nil {
				b.draft.Omit(fmt.Sprintf("the join from %s to %s", from.of, model), "%s", err)
				continue
			}
			entities := append(slices.Clone(seenEntities), entity.Name)
			f.joins = append(f.joins, j)
			f.offer(j.to, j.path, entities)
			if len(entities) < maxHops {
				b.explore(f, j.to, j.path, append(slices.Clone(seenModels), model), entities)
			}
		}
	}
}

func (b *builder) join(f *fact, from *site, path string, entity *element, model *semanticModel) (join, error) {
	key := named(model.Entities, entity.Name)
	if key.Type == "natural" || slices.ContainsFunc(model.Dimensions, (*element).boundsValidity) {
		return join{}, importer.Unfitf("it picks a row by its validity window, and a relationship only matches columns")
	}
	pairs := [][2]*element{{entity, key}}
	for _, partition := range model.partitions() {
		if own := named(from.of.partitions(), partition.Name); own != nil {
			pairs = append(pairs, [2]*element{own, partition})
		} else if named(f.of.partitions(), partition.Name) != nil {
			return join{}, importer.Unfitf("it would match partition %s of %s, two joins away", partition.Name, f.of)
		}
	}
	path += string(entity.Name) + "__"
	to := b.role(f, from, path, entity.Name, model)
	r := &importer.Relationship{From: from.Name, To: to.Name}
	for _, pair := range pairs {
		left, leftErr := from.read(pair[0].Expr, pair[0].Name)
		right, rightErr := to.read(pair[1].Expr, pair[1].Name)
		if err := cmp.Or(leftErr, rightErr); err != nil {
			return join{}, err
		}
		if left.Model == nil || right.Model == nil {
			return join{}, importer.Unfitf("%s is an expression, and a relationship only matches columns", pair[0].Name)
		}
		r.FromColumns, r.ToColumns = append(r.FromColumns, left.Column.Name), append(r.ToColumns, right.Column.Name)
	}
	to.Key = r.ToColumns
	return join{r, to, path}, nil
}

func (b *builder) role(f *fact, from *site, path string, entity name, model *semanticModel) *site {
	r := route{via: from, entity: entity, model: model}
	if from == f.site {
		r.via = nil
	}
	for _, partition := range f.of.partitions() {
		r.partitions += string(partition.Name) + " "
	}
	if b.roles[r] == nil {
		b.roles[r] = b.newSite(model, path+string(model.Name))
	}
	return b.roles[r]
}

func (b *builder) newSite(model *semanticModel, name string) *site {
	table := b.tables[model]
	return &site{&importer.Model{Name: b.modelNames.claim(name), Description: model.Description, Table: table.Name}, model, table}
}

func named(elements []*element, wanted name) *element {
	if i := slices.IndexFunc(elements, func(e *element) bool { return e.Name == wanted }); i >= 0 {
		return elements[i]
	}
	return nil
}

func (s *semanticModel) partitions() []*element {
	return slices.DeleteFunc(slices.Clone(s.Dimensions), func(e *element) bool { return !e.IsPartition })
}

func (e *element) boundsValidity() bool { return e.Validity != nil || e.TypeParams.Validity != nil }

// grain is empty for all but a time dimension.
func (e *element) grain() grain {
	if e.Type != "time" {
		return ""
	}
	return cmp.Or(e.TypeParams.Granularity, e.Granularity, day)
}
