package cube

import (
	"cmp"
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
)

func (s *schema) addView(c *located) {
	if !c.isPublic(true) {
		s.draft.Omit("`public: false` of cube "+c.Name, "it is a view like any other; remove it, or give it an audience")
	}
	v := &importer.View{Name: c.Name, Description: c.Description, Model: c.Name}
	in := scope{schema: s, cube: c, reached: s.joins.Reach(s.draft, c.Name)}
	var times []string
	for _, name := range in.reached {
		times = append(times, in.addDimensions(v, s.cubes[name])...)
	}
	if len(times) > 0 {
		v.Time = times[0]
	}
	for _, m := range c.Measures {
		in.addMetric(v, m, len(times))
	}
	c.model.DeclareAny(c.table)
	s.draft.Models, s.draft.Views = append(s.draft.Models, c.model), append(s.draft.Views, v)
}

// addDimensions adds those of a cube that the view reaches, and returns the names of the times among them.
func (s scope) addDimensions(v *importer.View, of *located) (times []string) {
	for _, d := range slices.Concat(of.Dimensions, of.Segments) {
		name := d.Name
		if of != s.cube {
			name = of.Name + "__" + name
		}
		if !d.isPublic(!d.PrimaryKey) {
			continue
		}
		e, err := s.dimension(of, d)
		if err != nil {
			s.draft.Omit("dimension "+v.Name+"."+name, "%s", err)
			continue
		}
		v.Dimensions = append(v.Dimensions, &importer.Dimension{Name: name, Description: d.Description, Expr: e.SQL})
		if d.Type == "time" {
			times = append(times, name)
		}
	}
	return times
}

func (s scope) addMetric(v *importer.View, m measure, timeDimensions int) {
	e, err := s.measure(m)
	cumulative, windowErr := m.RollingWindow.cumulative(timeDimensions)
	if err := cmp.Or(err, windowErr); err != nil {
		s.draft.Omit("metric "+v.Name+"."+m.Name, "%s", err)
		return
	}
	v.Metrics = append(v.Metrics, &importer.Metric{
		Name: m.Name, Description: m.Description, Expr: e.SQL, ZeroDenominator: e.Policy(), Cumulative: cumulative, Hidden: !m.isPublic(true),
	})
}
