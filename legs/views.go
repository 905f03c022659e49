package legs

import (
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// joins says what stands between a view and its grouping.
type joins uint8

const (
	noJoin joins = iota
	certifiedJoin
	callersJoin // which may repeat source rows in a group, or pad them
)

// viewBelow finds the view whose source rows an Aggregate groups.
func viewBelow(groups *tree.Aggregate) (view *tree.View, between joins) {
	mapView(groups.In, noJoin, func(v *tree.View, above joins) tree.Rel {
		view, between = v, above
		return v
	})
	return view, between
}

// mapView replaces the view whose source rows r still has, if there is one.
func mapView(r tree.Rel, above joins, f func(*tree.View, joins) tree.Rel) tree.Rel {
	switch r := r.(type) {
	case *tree.View:
		return f(r, above)
	case *tree.Join:
		if above = max(above, certifiedJoin); !r.Certified {
			above = callersJoin
		}
	case *tree.Filter, *tree.Extend, *tree.Expand:
	default:
		return r
	}
	return tree.Mapper{Rel: func(in tree.Rel) tree.Rel { return mapView(in, above, f) }}.Node(r)
}

// withView returns groups with its view replaced.
func withView(groups tree.Aggregate, replacement tree.Rel) *tree.Aggregate {
	groups.In = mapView(groups.In, noJoin, func(*tree.View, joins) tree.Rel { return replacement })
	return &groups
}

// mapFacts rewrites the facts of every view below r.
func mapFacts(r tree.Rel, f func(tree.Fact) tree.Fact) tree.Rel {
	if view, ok := r.(*tree.View); ok {
		return &tree.View{Name: view.Name, Facts: tree.Map(view.Facts, f)}
	}
	return tree.Below(r, func(below tree.Rel) tree.Rel { return mapFacts(below, f) })
}

func onlyRead(f tree.Fact, read tree.ColumnSet) tree.Fact {
	f.Dimensions = slices.DeleteFunc(slices.Clone(f.Dimensions), func(d tree.Def) bool { return !read[d.Column.ID] })
	return f
}

// measureOf finds the measure that an aggregate reads, if it is part of a metric.
func measureOf(agg tree.Agg, measures []tree.Measure) (tree.Measure, bool) {
	i := slices.IndexFunc(measures, func(m tree.Measure) bool { return tree.Equal(m.Column, agg.Arg) })
	if i < 0 {
		return tree.Measure{}, false
	}
	return measures[i], true
}
