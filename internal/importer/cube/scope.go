package cube

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/sqlexpr"
)

// language takes anything in braces for a name: {CUBE}, {member}, {cube.member}, and Jinja too, which then resolves to nothing.
var language = sqlexpr.Language{Template: regexp.MustCompile(`(?s)\$?\{.*?\}+`)}

// scope is the place of an expression.
type scope struct {
	*schema
	cube    *located
	reached []string // the cubes that it may read
	inside  []string // the members that are being put into each other, as cube.member
}

// target says which cube a reference is to, and which member or else which column of it.
func (s scope) target(names []string) (c *located, name string, isMember bool, _ error) {
	written := strings.Join(names, ".")
	isMember = len(names) == 1 && language.Template.MatchString(written)
	parts := slices.Clone(names)
	if parts[0] = strings.Trim(parts[0], "${} "); isMember {
		parts = strings.Split(parts[0], ".")
	}
	owner := parts[0]
	if len(parts) == 1 || owner == "CUBE" || owner == "TABLE" {
		owner = s.cube.Name
	}
	if len(parts) > 2 || !slices.Contains(s.reached, owner) {
		return nil, "", false, importer.Unfitf("%s is not in a cube that can be read from there", written)
	}
	return s.cubes[owner], parts[len(parts)-1], isMember, nil
}

// row resolves a column or a dimension.
func (s scope) row(names []string) (sqlexpr.Expr, error) {
	c, name, isMember, err := s.target(names)
	if err != nil {
		return sqlexpr.Expr{}, err
	}
	if !isMember {
		return sqlexpr.Column(c.model, c.table, name)
	}
	d := find(slices.Concat(c.Dimensions, c.Segments), name)
	if d == nil {
		return sqlexpr.Expr{}, importer.Unfitf("%s is not a dimension of cube %s", names[0], c.Name)
	}
	return s.dimension(c, *d)
}

// enter is the scope of a member's own definition.
func (s scope) enter(c *located, h header) (scope, error) {
	path := c.Name + "." + h.Name
	if slices.Contains(s.inside, path) {
		return s, importer.Unfitf("%s is defined by itself", path)
	}
	s.cube, s.inside = c, append(slices.Clone(s.inside), path)
	return s, importer.Understood(h.Rest, presentation...)
}

func (s scope) dimension(c *located, d dimension) (sqlexpr.Expr, error) {
	s, err := s.enter(c, d.header)
	if err != nil {
		return sqlexpr.Expr{}, err
	}
	if d.Case == nil {
		return language.Translate(d.SQL, s.row)
	}
	sql := "case"
	for _, when := range d.Case.When {
		sql += " when " + when.SQL + "\n then " + when.label()
	}
	if d.Case.Else != nil {
		sql += " else " + d.Case.Else.label()
	}
	return language.Translate(sql+" end", s.row)
}

// label ends in a line break, which ends any comment in it.
func (b branch) label() string {
	label := b.Label.Or(func(text string) snippet { return snippet{"'" + strings.ReplaceAll(text, "'", "''") + "'"} })
	if label == nil {
		return "null"
	}
	return label.SQL + "\n"
}
