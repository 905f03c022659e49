package ossie

import (
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/sqlexpr"
)

var language = sqlexpr.Language{TrueDivision: true}

func (d dataset) field(name string) int {
	return slices.IndexFunc(d.Fields, func(f definition) bool { return strings.EqualFold(f.Name, name) })
}

// read restates a field, whose names are columns of the dataset's table.
func (d *located) read(field definition) (sqlexpr.Expr, error) {
	sql, err := field.sql()
	if err != nil {
		return sqlexpr.Expr{}, err
	}
	return language.Translate(sql, func(names []string) (sqlexpr.Expr, error) {
		if len(names) > 2 || len(names) == 2 && !strings.EqualFold(names[0], d.Name) {
			return sqlexpr.Expr{}, importer.Unfitf("%s is not a column of its dataset", strings.Join(names, "."))
		}
		return sqlexpr.Column(d.model, d.table, names[len(names)-1])
	})
}

func (d *located) fieldOrColumn(name string) (sqlexpr.Expr, error) {
	if i := d.field(name); i >= 0 {
		return d.read(d.Fields[i])
	}
	return sqlexpr.Column(d.model, d.table, name)
}

func (s *schema) addDimensions(root *located) {
	reached := s.joins.Reach(s.draft, root.model.Name)
	s.addFields(root.view, root, "")
	for _, d := range s.datasets {
		if slices.Contains(reached[1:], d.model.Name) {
			s.addFields(root.view, d, d.model.Name+"__")
		}
	}
}

func (s *schema) addFields(v *importer.View, of *located, prefix string) {
	for _, field := range of.Fields {
		e, err := of.read(field)
		if err != nil {
			s.draft.Omit("field "+of.Name+"."+field.Name, "%s", err)
			continue
		}
		name := prefix + strings.ToLower(field.Name)
		v.Dimensions = append(v.Dimensions, &importer.Dimension{Name: name, Description: field.Description, Labels: field.labels(), Expr: e.SQL})
		if isTime := field.Dimension.IsTime; v.Time == "" && e.Kind.IsTime() && (isTime == nil || *isTime) {
			v.Time = name
		}
	}
}
