package legs

import (
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// viewBelow finds the view whose source rows an Aggregate groups, and whether a join stands between them.
func viewBelow(groups *tree.Aggregate) (view *tree.View, joined bool) {
	mapView(groups.In, false, func(v *tree.View, belowJoin bool) tree.Rel {
		view, joined = v, belowJoin
		return v
	})
	return view, joined
}

// mapView replaces the view whose source rows r still has, if there is one.
func mapView(r tree.Rel, joined bool, f func(v *tree.View, joined bool) tree.Rel) tree.Rel {
	switch r := r.(type) {
	case *tree.View:
		return f(r, joined)
	case *tree.Join:
		joined = true
	case *tree.Filter, *tree.Extend, *tree.Expand:
	default:
		return r
	}
	return tree.Mapper{Rel: func(in tree.Rel) tree.Rel { return mapView(in, joined, f) }}.Node(r)
}

// withView returns groups with its view replaced.
func withView(groups tree.Aggregate, replacement tree.Rel) *tree.Aggregate {
	groups.In = mapView(groups.In, false, func(*tree.View, bool) tree.Rel { return replacement })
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
