package tree

import (
	"math"
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// Apply builds a call.
func Apply(op Op, t sqltype.Type, args ...Expr) *Call { return ApplyWith(op, Options{}, t, args...) }

// ApplyWith builds a call that has options.
func ApplyWith(op Op, options Options, t sqltype.Type, args ...Expr) *Call {
	size := 1
	for _, arg := range args {
		size = min(size+Size(arg), math.MaxInt32)
	}
	return &Call{Op: op, T: t, Args: args, Options: options, size: size}
}

// Literal builds a constant.
func Literal(v pgvalue.Value) *Const { return &Const{Value: v} }

// Null builds the NULL of a type.
func Null(t sqltype.Type) *Const { return Literal(pgvalue.Null(t)) }

// Int builds a constant of an integer kind.
func Int(kind sqltype.Kind, n int64) *Const { return Literal(pgvalue.Int(kind, n)) }

// Bool builds true or false.
func Bool(b bool) *Const { return Literal(pgvalue.Bool(b)) }

// Test builds a call that is a condition.
func Test(op Op, args ...Expr) *Call { return Apply(op, Boolean, args...) }

// NotNull builds "e IS NOT NULL".
func NotNull(e Expr) Expr { return Test(Not, Test(IsNull, e)) }

// CastTo converts e, unless it has the type already.
func CastTo(e Expr, t sqltype.Type) Expr {
	if e.Type() == t {
		return e
	}
	return Apply(Cast, t, e)
}

// When is value where cond holds, and NULL elsewhere. A nil cond always holds.
func When(cond, value Expr) Expr {
	if cond == nil {
		return value
	}
	return Apply(Case, value.Type(), cond, value, Null(value.Type()))
}

// Unless is true, but fails the statement with the refusal where cond holds.
func Unless(cond Expr, refuse *refusal.Error) Expr {
	return ApplyWith(Guard, Options{Refusal: refuse}, Boolean, cond)
}

// All joins conditions with AND, skipping nil ones. With none it is nil.
func All(conds ...Expr) Expr {
	var flat []Expr
	for _, cond := range conds {
		flat = append(flat, Conjuncts(cond)...)
	}
	switch len(flat) {
	case 0:
		return nil
	case 1:
		return flat[0]
	}
	return Test(And, flat...)
}

// Conjuncts splits a condition at its ANDs. A nil condition has none.
func Conjuncts(cond Expr) []Expr {
	if cond == nil {
		return nil
	}
	and, ok := As(cond, And)
	if !ok {
		return []Expr{cond}
	}
	var flat []Expr
	for _, arg := range and.Args {
		flat = append(flat, Conjuncts(arg)...)
	}
	return flat
}

// Where filters in by the conditions, if there are any.
func Where(in Rel, conds ...Expr) Rel {
	if cond := All(conds...); cond != nil {
		return &Filter{In: in, Cond: cond}
	}
	return in
}

// With adds columns to in, if there are any.
func With(in Rel, defs ...Def) Rel {
	if len(defs) == 0 {
		return in
	}
	return &Extend{In: in, Defs: defs}
}

// Unnest gives a row for each item of a list, a call of Series or Items.
func Unnest(in Rel, ids *IDs, list Expr) (rows *Expand, item Column) {
	item = ids.New(list.Type())
	return &Expand{In: in, Lists: []Def{{item, list}}, Ordinal: ids.New(BigInt)}, item
}

// OneRow is the relation of a SELECT without FROM.
func OneRow() Rel { return &Values{Rows: [][]Expr{{}}} }

// Define returns the column of defs that computes e, adding a definition if there is none.
func Define(defs *[]Def, ids *IDs, e Expr) Column {
	if i := slices.IndexFunc(*defs, func(d Def) bool { return Equal(d.Expr, e) }); i >= 0 {
		return (*defs)[i].Column
	}
	column := ids.New(e.Type())
	*defs = append(*defs, Def{Column: column, Expr: e})
	return column
}
