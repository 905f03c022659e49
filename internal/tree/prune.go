package tree

// Prune drops the definitions that q's answer does not depend on. It also returns the columns that
// are still read. A View stays as it is.
func Prune(q Query) (Query, ColumnSet) {
	live := ColumnSet{}
	return live.pruneQuery(q), live
}

func (s ColumnSet) pruneQuery(q Query) Query {
	s.Add(q.Output...)
	return Query{s.prune(q.Rel), q.Output}
}

// prune works from the top down: a column is defined below everything that reads it.
func (s ColumnSet) prune(r Rel) Rel {
	switch node := r.(type) {
	case *Extend:
		defs := keep(node.Defs, func(d Def) bool { return s[d.Column.ID] })
		if len(defs) == 0 {
			return s.prune(node.In)
		}
		r = &Extend{node.In, defs}
	case *Window:
		calls := keep(node.Calls, func(w WindowCall) bool { return s[w.Column.ID] })
		if len(calls) == 0 {
			return s.prune(node.In)
		}
		r = &Window{node.In, calls}
	case *Aggregate:
		pruned := *node
		pruned.Aggs = keep(node.Aggs, func(a AggDef) bool { return s[a.Column.ID] })
		r = &pruned
	case *SetOp:
		return &SetOp{node.Kind, s.pruneQuery(node.Left), s.pruneQuery(node.Right), node.Columns, node.Previous}
	case *Join:
		// A lateral side reads the other.
		on, right := s.pruneExpr(node.On), s.prune(node.Right)
		return &Join{node.Kind, s.prune(node.Left), right, on, node.Lateral, node.Certified}
	case *Table, *View, *Values, *Expand, *Filter, *Sort:
	}
	return Mapper{Rel: s.prune}.Node(Mapper{Expr: s.pruneExpr}.Node(r))
}

func (s ColumnSet) pruneExpr(e Expr) Expr {
	return Rewrite(e, func(part Expr) Expr {
		switch part := part.(type) {
		case Column:
			s.Add(part)
		case *Subquery:
			return Mapper{Rel: s.prune}.Parts(Mapper{Expr: s.pruneExpr}.Parts(part))
		case *Const, *Call, *KeyEnforced:
		}
		return nil
	})
}

func keep[T any](list []T, wanted func(T) bool) []T {
	var kept []T
	for _, item := range list {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
