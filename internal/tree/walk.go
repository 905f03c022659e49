package tree

// Rewriter returns a Mapper that rewrites every expression below a node, subqueries included, from
// the top down. Where f returns nil, it goes on into that expression's parts.
func Rewriter(f func(Expr) Expr) Mapper {
	var m Mapper
	m.Rel = func(r Rel) Rel { return m.Node(r) }
	m.Expr = func(e Expr) Expr {
		if replacement := f(e); replacement != nil {
			return replacement
		}
		return m.Parts(e)
	}
	return m
}

// Rewrite applies a Rewriter to one expression, which may be nil.
func Rewrite(e Expr, f func(Expr) Expr) Expr { return Rewriter(f).expr(e) }

// Substitute replaces the columns that defs define by their expressions.
func Substitute(e Expr, defs []Def) Expr {
	return Rewrite(e, func(part Expr) Expr {
		if column, ok := part.(Column); ok {
			for _, def := range defs {
				if def.Column.ID == column.ID {
					return def.Expr
				}
			}
		}
		return nil
	})
}

// Below maps the relations directly below r: its inputs, and those of its subqueries.
func Below(r Rel, f func(Rel) Rel) Rel {
	m := Mapper{Rel: f}
	m.Expr = func(e Expr) Expr {
		if !HasSubquery(e) {
			return e
		}
		return m.Parts(e)
	}
	return m.Node(r)
}

// Inputs lists the relations that r reads its rows from.
func Inputs(r Rel) []Rel {
	var inputs []Rel
	Mapper{Rel: func(in Rel) Rel { inputs = append(inputs, in); return in }}.Node(r)
	return inputs
}

// Exprs lists r's own expressions.
func Exprs(r Rel) []Expr {
	var exprs []Expr
	Mapper{Expr: func(e Expr) Expr { exprs = append(exprs, e); return e }}.Node(r)
	return exprs
}

func visitParts(e Expr, f func(Expr)) {
	switch e := e.(type) {
	case *Call:
		for _, arg := range e.Args {
			f(arg)
		}
	case *Subquery:
		m := Mapper{Expr: func(part Expr) Expr { f(part); return part }}
		m.Rel = func(r Rel) Rel { return m.Node(r) }
		m.Parts(e)
	case Column, *Const, *KeyEnforced:
	}
}

// Visit calls f on e, which may be nil, and on everything in it, subqueries included.
func Visit(e Expr, f func(Expr)) {
	if e != nil {
		f(e)
		visitParts(e, func(part Expr) { Visit(part, f) })
	}
}

// Has reports whether e holds an expression that matches.
func Has(e Expr, matches func(Expr) bool) (found bool) {
	Visit(e, func(part Expr) { found = found || matches(part) })
	return found
}

// HasSubquery reports whether e holds a subquery.
func HasSubquery(e Expr) bool {
	return Has(e, func(part Expr) bool { _, ok := part.(*Subquery); return ok })
}

// ReadBelow lists the columns that r, and everything below it, reads.
func ReadBelow(r Rel) []Column { return Reads(&Subquery{Kind: Exists, Rel: r}) }

// Reads lists the columns in the expressions, once for each mention.
func Reads(exprs ...Expr) []Column {
	var columns []Column
	for _, e := range exprs {
		Visit(e, func(part Expr) {
			if column, ok := part.(Column); ok {
				columns = append(columns, column)
			}
		})
	}
	return columns
}

// IsConstant reports whether e has one value for the whole statement, without reading any row.
func IsConstant(e Expr) bool { return len(Reads(e)) == 0 && !HasSubquery(e) }
