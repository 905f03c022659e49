package tree

// ColumnSet is a set of column IDs.
type ColumnSet map[int]bool

// Add puts columns in the set.
func (s ColumnSet) Add(columns ...Column) {
	for _, column := range columns {
		s[column.ID] = true
	}
}

// Covers reports whether e reads only columns of the set.
func (s ColumnSet) Covers(e Expr) bool {
	return !Has(e, func(part Expr) bool {
		column, ok := part.(Column)
		return ok && !s[column.ID]
	})
}

// Origin is a column, and the expressions whose values it takes.
type Origin struct {
	Column Column
	From   []Expr
}

// Origins lists the columns that r itself defines.
func Origins(r Rel) []Origin {
	var origins []Origin
	add := func(c Column, from ...Expr) {
		origins = append(origins, Origin{c, keep(from, func(e Expr) bool { return e != nil })})
	}
	define := func(defs []Def) {
		for _, def := range defs {
			add(def.Column, def.Expr)
		}
	}
	switch r := r.(type) {
	case *Table:
		for _, field := range r.Fields {
			add(field.Column)
		}
	case *View:
		for _, fact := range r.Facts {
			define(fact.Dimensions)
		}
	case *Values:
		for i, column := range r.Columns {
			add(column, Map(r.Rows, func(row []Expr) Expr { return row[i] })...)
		}
	case *Expand:
		define(r.Lists)
		add(r.Ordinal)
	case *Extend:
		define(r.Defs)
	case *Window:
		for _, call := range r.Calls {
			add(call.Column, append([]Expr{call.Agg.Arg}, call.Args...)...)
		}
	case *Aggregate:
		define(r.Keys)
		for _, agg := range r.Aggs {
			add(agg.Column, agg.Arg)
		}
		for _, column := range r.Absent {
			add(column)
		}
	case *SetOp:
		for i, column := range r.Columns {
			add(column, r.Left.Output[i], r.Right.Output[i])
		}
	case *Filter, *Join, *Sort:
	}
	return origins
}

// Provides returns the columns that r offers to the relation above it.
func Provides(r Rel) ColumnSet {
	set := ColumnSet{}
	set.provide(r)
	return set
}

func (s ColumnSet) provide(r Rel) {
	for _, origin := range Origins(r) {
		s.Add(origin.Column)
	}
	_, groups := r.(*Aggregate)
	if _, combines := r.(*SetOp); !groups && !combines {
		for _, in := range Inputs(r) {
			s.provide(in)
		}
	}
}
