package legs

import "github.com/sutura-proxy/sutura-proxy/internal/tree"

// KeyCheck plans one leg that is refused if two of a model's rows share a key, as any join to it would be.
func KeyCheck(m *tree.Model) Plan {
	p := plannerOver(m)
	p.leg(m.Source, "a check of the key", tree.Query{Rel: tree.Where(tree.OneRow(), p.uniqueKey(m))})
	return p.plan
}

func plannerOver(m *tree.Model) *planner {
	p := &planner{}
	for _, field := range m.Table.Fields {
		p.ids.Last = max(p.ids.Last, field.Column.ID)
	}
	return p
}
