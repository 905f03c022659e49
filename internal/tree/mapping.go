package tree

// Mapper rebuilds one node from its mapped parts. It is the only code that knows every node's shape.
// A nil field keeps those parts as they are.
type Mapper struct {
	Rel  func(Rel) Rel
	Expr func(Expr) Expr
}

func (m Mapper) rel(r Rel) Rel {
	if m.Rel == nil {
		return r
	}
	return m.Rel(r)
}

func (m Mapper) expr(e Expr) Expr {
	if m.Expr == nil || e == nil {
		return e
	}
	return m.Expr(e)
}

// Map applies f to each element.
func Map[T, U any](list []T, f func(T) U) []U {
	if list == nil {
		return nil
	}
	mapped := make([]U, len(list))
	for i, item := range list {
		mapped[i] = f(item)
	}
	return mapped
}

func (m Mapper) exprs(list []Expr) []Expr { return Map(list, m.expr) }

func (m Mapper) defs(list []Def) []Def {
	return Map(list, func(d Def) Def { return Def{d.Column, m.expr(d.Expr)} })
}

func (m Mapper) order(list []SortKey) []SortKey {
	return Map(list, func(k SortKey) SortKey { return SortKey{m.expr(k.Expr), k.Descending, k.NullsFirst} })
}

// Agg maps what an aggregate reads from each row.
func (m Mapper) Agg(a Agg) Agg {
	a.Arg, a.Filter, a.Order = m.expr(a.Arg), m.expr(a.Filter), m.order(a.Order)
	return a
}

// WindowCall maps the expressions of a window call.
func (m Mapper) WindowCall(w WindowCall) WindowCall {
	w.Args, w.Agg, w.Partition, w.Order = m.exprs(w.Args), m.Agg(w.Agg), m.exprs(w.Partition), m.order(w.Order)
	if w.Frame != nil {
		frame := *w.Frame
		frame.Start.Offset, frame.End.Offset = m.expr(frame.Start.Offset), m.expr(frame.End.Offset)
		w.Frame = &frame
	}
	return w
}

// Fact maps the expressions of a fact, which read its models' columns.
func (m Mapper) Fact(f Fact) Fact {
	f.Where, f.Dimensions = m.expr(f.Where), m.defs(f.Dimensions)
	f.Measures = Map(f.Measures, func(measure Measure) Measure { return Measure{measure.Column, m.Agg(measure.Agg)} })
	return f
}

// Node maps r's inputs, and then its own expressions. A View is a leaf.
func (m Mapper) Node(r Rel) Rel {
	switch r := r.(type) {
	case *Values:
		return &Values{r.Columns, Map(r.Rows, m.exprs)}
	case *Expand:
		return &Expand{m.rel(r.In), m.defs(r.Lists), r.Ordinal}
	case *Filter:
		return &Filter{m.rel(r.In), m.expr(r.Cond)}
	case *Extend:
		return &Extend{m.rel(r.In), m.defs(r.Defs)}
	case *Join:
		return &Join{r.Kind, m.rel(r.Left), m.rel(r.Right), m.expr(r.On), r.Lateral, r.Certified}
	case *Aggregate:
		agg := func(a AggDef) AggDef { return AggDef{a.Column, m.Agg(a.Agg)} }
		return &Aggregate{m.rel(r.In), m.defs(r.Keys), r.Sets, Map(r.Aggs, agg), r.Absent}
	case *Sort:
		return &Sort{m.rel(r.In), m.order(r.Keys), m.expr(r.Limit), m.expr(r.Offset)}
	case *Window:
		return &Window{m.rel(r.In), Map(r.Calls, m.WindowCall)}
	case *SetOp:
		return &SetOp{r.Kind, Query{m.rel(r.Left.Rel), r.Left.Output}, Query{m.rel(r.Right.Rel), r.Right.Output}, r.Columns, r.Previous}
	case *Table, *View:
	}
	return r
}

// Parts maps what e is made of.
func (m Mapper) Parts(e Expr) Expr {
	switch e := e.(type) {
	case *Call:
		return ApplyWith(e.Op, e.Options, e.T, m.exprs(e.Args)...)
	case *Subquery:
		return &Subquery{e.Kind, m.rel(e.Rel), m.expr(e.Result), m.expr(e.Test), e.Op}
	case Column, *Const, *KeyEnforced:
	}
	return e
}
