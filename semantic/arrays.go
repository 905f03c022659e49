package semantic

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

func textConstant(s string) tree.Expr { return tree.Literal(pgvalue.Text(s)) }

// array builds ARRAY[…].
func (b *binder) array(items []tree.Expr, at int32) tree.Expr {
	if len(items) == 0 {
		return b.mistake(at, refusal.IndeterminateDatatype, "cannot determine type of empty array")
	}
	items = b.unify("ARRAY", at, items...)
	return tree.Apply(tree.MakeArray, sqltype.ArrayOf(items[0].Type()), items...)
}

// arrayOfRows builds ARRAY(subquery), which is empty rather than NULL when there are no rows.
func (b *binder) arrayOfRows(rows tree.Rel, item tree.Expr, order []tree.SortKey) tree.Expr {
	groups := &tree.Aggregate{In: rows}
	list := tree.Collect(&groups.Aggs, &b.ids, tree.Agg{Func: tree.List, Arg: b.printed(item), Order: order})
	empty := tree.Literal(pgvalue.Value{Type: list.T, Text: "{}"})
	return tree.Apply(tree.Coalesce, list.T, &tree.Subquery{Kind: tree.Scalar, Rel: groups, Result: list}, empty)
}

// convertArray converts an array's items, or an array to or from its text.
func (b *binder) convertArray(e tree.Expr, to sqltype.Type) tree.Expr {
	from := e.Type()
	if from.Face.IsName() && to.Kind.IsText() && to.Array {
		rows, item := b.itemsOf(e)
		return tree.When(tree.NotNull(e), b.arrayOfRows(rows, item, []tree.SortKey{{Expr: rows.Ordinal}}))
	}
	if to.Kind == sqltype.Numeric && to.Precision == 0 {
		if from.Array && from.Kind == sqltype.Numeric {
			return e
		}
		to = sqltype.ArrayOf(numericOf(from))
	}
	return tree.ApplyWith(tree.Cast, tree.Options{Zone: b.env.Clock.Zone}, to, e)
}

func items(array tree.Expr) tree.Expr { return tree.Apply(tree.Items, array.Type().Element(), array) }

func (b *binder) itemsOf(array tree.Expr) (*tree.Expand, tree.Column) {
	return tree.Unnest(tree.OneRow(), &b.ids, items(array))
}

// itemTypeFor is the type of the items of an untyped array that is compared with t.
func itemTypeFor(t sqltype.Type) sqltype.Type {
	if t.Kind == sqltype.Unknown || t.Kind == sqltype.Varchar {
		return text
	}
	if t.Face.IsName() {
		return sqltype.OID.Type()
	}
	return sqltype.Type{Kind: t.Kind, Face: t.Face}
}

// knownItems lists the items of an array that is written out, so that comparing with them is an IN
// list, which a source can be sent. A NULL array compares as one that holds a NULL does.
func (b *binder) knownItems(array tree.Expr, at int32) ([]tree.Expr, bool) {
	if built, ok := tree.As(array, tree.MakeArray); ok {
		return built.Args, true
	}
	constant, ok := array.(*tree.Const)
	if !ok {
		return nil, false
	}
	values := []pgvalue.Value{pgvalue.Null(array.Type().Element())}
	if !constant.Value.Null {
		var err error
		if values, err = pgvalue.Elements(constant.Value); err != nil {
			b.fail(at, err)
		}
	}
	return tree.Map(values, func(v pgvalue.Value) tree.Expr { return b.value(v, written{at: at}) }), true
}

func (b *binder) quantifiedItems(name string, all bool, left, array tree.Expr, at int32) tree.Expr {
	op, known := comparisons[name]
	if !known {
		return b.unsupported(at, "this operator with ANY or ALL")
	}
	rows, item := b.itemsOf(array)
	return tree.When(tree.NotNull(array), b.quantifiedOver(rows, op, all, left, item, at))
}

func (b *binder) arrayOperator(name string, left, right tree.Expr, at int32) tree.Expr {
	sides := []tree.Expr{left, right}
	for i, side := range sides {
		if t := side.Type(); name == "||" && !t.Array && t.Kind != sqltype.Unknown {
			sides[i] = b.array([]tree.Expr{side}, at)
		}
	}
	sides = b.unify("array", at, sides...)
	switch name {
	case "||":
		return tree.Apply(tree.ConcatArrays, sides[0].Type(), sides...)
	case "@>":
		return tree.Test(tree.HasAll, sides...)
	case "<@":
		return tree.Test(tree.HasAll, sides[1], sides[0])
	case "&&":
		return tree.Test(tree.HasAny, sides...)
	case "=", "<>":
		return negated(name == "<>", tree.Test(tree.Eq, sides...))
	}
	return b.unsupported(at, "operator "+name+" on arrays")
}

// indirection binds subscripts, slices and the fields of a row.
func (b *binder) indirection(n *pg.A_Indirection, p place) tree.Expr {
	e, at := b.anyValue(n.Arg, p), locationOf(n.Arg)
	for _, step := range n.Indirection {
		index := step.GetAIndices()
		switch {
		case index == nil:
			e = b.field(e, step.GetString_().GetSval(), at)
		case !e.Type().Array:
			return b.mistake(at, refusal.DatatypeMismatch, "cannot subscript type %s because it does not support subscripting", e.Type())
		case index.IsSlice:
			from, to := b.subscript(index.Lidx, tree.Int(kInt, 1), p), b.subscript(index.Uidx, cardinality(e), p)
			e = tree.When(tree.All(tree.NotNull(from), tree.NotNull(to)), tree.Apply(tree.Slice, e.Type(), e, from, to))
		default:
			e = tree.Apply(tree.Item, e.Type().Element(), e, b.subscript(index.Uidx, nil, p))
		}
	}
	return e
}

func (b *binder) subscript(node *pg.Node, otherwise tree.Expr, p place) tree.Expr {
	if node == nil {
		return otherwise
	}
	index := b.expr(node, p)
	if kind := index.Type().Kind; kind != sqltype.Unknown && !kind.IsNumber() {
		return b.mistake(locationOf(node), refusal.DatatypeMismatch, "array subscript must have type integer")
	}
	return b.convert(index, integer)
}

func cardinality(array tree.Expr) tree.Expr { return tree.Apply(tree.Cardinality, integer, array) }

// arrayFunction takes its arguments as they were bound, arrays and rows included.
type arrayFunction func(b *binder, c callee, args []tree.Expr) tree.Expr

var arrayFunctions = map[string]arrayFunction{
	"cardinality":       onArray(nil, func(_ *binder, args []tree.Expr) tree.Expr { return cardinality(args[0]) }),
	"array_length":      onArray(kinds{kInt}, func(_ *binder, args []tree.Expr) tree.Expr { return ofDimension(args, cardinality(args[0])) }),
	"array_upper":       onArray(kinds{kInt}, func(_ *binder, args []tree.Expr) tree.Expr { return ofDimension(args, cardinality(args[0])) }),
	"array_lower":       onArray(kinds{kInt}, func(_ *binder, args []tree.Expr) tree.Expr { return ofDimension(args, tree.Int(kInt, 1)) }),
	"array_to_string":   onArray(kinds{kText}, arrayToString),
	"array_position":    withItem(func(array, item tree.Expr) tree.Expr { return tree.Apply(tree.IndexOf, integer, array, item) }),
	"array_append":      withItem(appended),
	"array_cat":         arrayCat,
	"json_build_object": buildObject,
	"to_json":           toJSON,
	"pg_typeof":         typeOf,
}

// onArray is a function of an array, and then of single values of the given kinds.
func onArray(rest kinds, build func(*binder, []tree.Expr) tree.Expr) arrayFunction {
	return func(b *binder, c callee, args []tree.Expr) tree.Expr {
		if len(args) == 0 || !args[0].Type().Array || !slices.EqualFunc(args[1:], rest, takesSingle) {
			return b.noSuchCall(c, args)
		}
		for i, kind := range rest {
			args[i+1] = b.convert(args[i+1], sqltype.Of(kind))
		}
		return build(b, args)
	}
}

func takesSingle(arg tree.Expr, kind sqltype.Kind) bool {
	return !arg.Type().Array && !isRecord(arg) && implicit(arg.Type().Kind, kind)
}

// ofDimension is value where an array has items and its first dimension is asked for, and else NULL.
func ofDimension(args []tree.Expr, value tree.Expr) tree.Expr {
	return tree.When(tree.All(tree.Test(tree.Gt, cardinality(args[0]), tree.Int(kInt, 0)), tree.Test(tree.Eq, args[1], tree.Int(kInt, 1))), value)
}

func arrayToString(b *binder, args []tree.Expr) tree.Expr {
	return tree.Apply(tree.ArrayToString, text, b.convert(args[0], textArray), args[1])
}

// withItem is a function of an array and of a value that could be one of its items.
func withItem(build func(array, item tree.Expr) tree.Expr) arrayFunction {
	return func(b *binder, c callee, args []tree.Expr) tree.Expr {
		if len(args) != 2 || !args[0].Type().Array || !takesSingle(args[1], max(args[0].Type().Kind, args[1].Type().Kind)) {
			return b.noSuchCall(c, args)
		}
		item := b.unify(c.name, c.at, args[1], tree.Null(args[0].Type().Element()))[0]
		return build(b.convert(args[0], sqltype.ArrayOf(item.Type())), item)
	}
}

func appended(array, item tree.Expr) tree.Expr {
	return tree.Apply(tree.ConcatArrays, array.Type(), array, tree.Apply(tree.MakeArray, array.Type(), item))
}

func arrayCat(b *binder, c callee, args []tree.Expr) tree.Expr {
	if len(args) != 2 || !args[0].Type().Array && !args[1].Type().Array {
		return b.noSuchCall(c, args)
	}
	return b.arrayOperator("||", args[0], args[1], c.at)
}
