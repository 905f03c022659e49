package legs

import "github.com/sutura-proxy/sutura-proxy/internal/tree"

// ValueCheck plans one leg that reads every value of a model as its declared type.
func ValueCheck(m *tree.Model) Plan {
	p := plannerOver(m)
	counts := &tree.Aggregate{In: m.Table}
	outputs := tree.Map(m.Table.Fields, func(field tree.Field) tree.Column {
		return tree.Collect(&counts.Aggs, &p.ids, tree.Agg{Func: tree.Count, Arg: field.Column})
	})
	p.leg(m.Source, "a check of the values", tree.Query{Rel: counts, Output: outputs})
	return p.plan
}
