package cube

import (
	"fmt"
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
)

var manyToOne = []string{"many_to_one", "belongs_to", "belongsTo", "one_to_one", "has_one", "hasOne"}

// relate carries the joins that repeat no row. It is told of the others too, since Cube may take them.
func (s *schema) relate(carried []*located) {
	for _, c := range carried {
		for _, j := range c.Joins {
			if err := s.join(c, j); err != nil {
				s.joins.Skip(c.Name, j.Name)
				s.draft.Omit(fmt.Sprintf("the join from %s to %s", c.Name, j.Name), "%s", err)
			}
		}
	}
	for _, c := range s.written {
		for _, j := range c.Joins {
			if s.cubes[c.Name] == nil {
				s.joins.Skip(c.Name, j.Name)
			}
		}
	}
}

func (s *schema) join(from *located, j join) error {
	to := s.cubes[j.Name]
	switch {
	case to == nil:
		return importer.Unfitf("cube %s is not carried", j.Name)
	case !slices.Contains(manyToOne, j.Relationship):
		return importer.Unfitf("it is %s, and a relationship is many-to-one", j.Relationship)
	}
	if err := importer.Understood(j.Rest, presentation...); err != nil {
		return err
	}
	pairs, err := language.Equalities(j.SQL, scope{schema: s, cube: from, reached: []string{from.Name, to.Name}}.row)
	if err != nil {
		return err
	}
	var fromColumns, toColumns []importer.Column
	for _, pair := range pairs {
		if pair[0].Model == to.model {
			pair[0], pair[1] = pair[1], pair[0]
		}
		if pair[0].Model != from.model || pair[1].Model != to.model {
			return importer.Unfitf("its condition is more than a column of each cube being equal")
		}
		fromColumns, toColumns = append(fromColumns, pair[0].Column), append(toColumns, pair[1].Column)
	}
	return s.joins.Relate(s.draft, from.model, to.model, fromColumns, toColumns)
}
