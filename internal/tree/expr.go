// Package tree is the typed form of a statement: expressions, and the relations that hold them.
// The binder builds it, the planner rewrites it, and the renderer writes it as SQL. Once the binder
// has returned a tree, no node changes: a rewrite makes new ones.
package tree

import (
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// Expr is a typed scalar expression. Every conversion in it is explicit, except that integers and
// numerics of different sizes meet in comparisons and numeric arithmetic as they are.
//
//sumtype:decl
type Expr interface {
	Type() sqltype.Type
	isExpr()
}

// Column names a value of a relation. IDs are unique within a statement, so names never collide.
type Column struct {
	ID int
	T  sqltype.Type
}

// Const is a value. It is always sent as a parameter.
type Const struct {
	Value    pgvalue.Value
	Withheld bool // it may not be sent to any source
}

// Call applies an operator or function. Build one with Apply, which keeps its size.
type Call struct {
	Op   Op
	T    sqltype.Type
	Args []Expr
	Options
	size int
}

// Options are the parts of a call that are fixed before it runs.
type Options struct {
	Unit    Unit           // of DateTrunc and Extract
	Zone    pgvalue.Zone   // of ToLocal, ToInstant, and casts between text and timestamptz
	Refusal *refusal.Error // of Guard
}

// SubqueryKind says how a subquery's rows become one value.
type SubqueryKind uint8

// The kinds of subquery.
const (
	Scalar SubqueryKind = iota
	Exists
	Any // Test Op ANY (rows)
)

// Subquery is a relation used as a value. It may read the columns of the relations around it.
type Subquery struct {
	Kind   SubqueryKind
	Rel    Rel
	Result Expr // over Rel; nil for Exists
	Test   Expr // only for Any
	Op     Op   // only for Any
}

// KeyEnforced is true when the source itself guarantees that no two rows of Table share Key.
type KeyEnforced struct {
	Table *Table
	Key   []Field
}

// Boolean is the type of a condition.
var Boolean = sqltype.Of(sqltype.Bool)

// BigInt is the type of a count.
var BigInt = sqltype.Of(sqltype.Int8)

// Type implements Expr.
func (c Column) Type() sqltype.Type { return c.T }

// Type implements Expr.
func (c *Const) Type() sqltype.Type { return c.Value.Type }

// Type implements Expr.
func (c *Call) Type() sqltype.Type { return c.T }

// Type implements Expr.
func (*KeyEnforced) Type() sqltype.Type { return Boolean }

// Type implements Expr.
func (s *Subquery) Type() sqltype.Type {
	if s.Kind == Scalar {
		return s.Result.Type()
	}
	return Boolean
}

func (Column) isExpr()       {}
func (*Const) isExpr()       {}
func (*Call) isExpr()        {}
func (*Subquery) isExpr()    {}
func (*KeyEnforced) isExpr() {}

// Size counts e's nodes as if none were shared, which is what a walk or a rendering costs.
func Size(e Expr) int {
	switch e := e.(type) {
	case *Call:
		return e.size
	case *Subquery:
		size := 1
		visitParts(e, func(part Expr) { size += Size(part) })
		return size
	case Column, *Const, *KeyEnforced:
	}
	return 1
}

// Equal reports whether a and b are the same expression. Either may be nil.
func Equal(a, b Expr) bool {
	switch a := a.(type) {
	case *Const:
		b, ok := b.(*Const)
		return ok && *a == *b
	case *Call:
		b, ok := b.(*Call)
		return ok && a.Op == b.Op && a.T == b.T && a.size == b.size && a.Options == b.Options &&
			slices.EqualFunc(a.Args, b.Args, Equal)
	case Column, *Subquery, *KeyEnforced:
	}
	return a == b
}

// As returns e as a call of one of ops.
func As(e Expr, ops ...Op) (*Call, bool) {
	call, ok := e.(*Call)
	return call, ok && slices.Contains(ops, call.Op)
}

// IDs hands out column IDs.
type IDs struct{ Last int }

// New returns a column that no other shares an ID with.
func (ids *IDs) New(t sqltype.Type) Column {
	ids.Last++
	return Column{ID: ids.Last, T: t}
}
