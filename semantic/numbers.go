package semantic

import (
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

var arithmeticOps = map[string]tree.Op{"+": tree.Add, "-": tree.Sub, "*": tree.Mul, "/": tree.Div, "%": tree.Mod}

// maxExactScale is the most decimals that a product keeps whole. Past it, too few digits would be left
// before the point, so the product is rounded as a quotient is.
const maxExactScale = 24

// arithmetic applies an operator to two numbers.
func (b *binder) arithmetic(op tree.Op, left, right tree.Expr) tree.Expr {
	kind, _ := operandKind([]tree.Expr{left, right})
	t := sqltype.Of(kind)
	args := b.convertAll([]tree.Expr{left, right}, t)
	if kind == sqltype.Numeric {
		t = numericResult(op, args[0].Type(), args[1].Type())
	}
	return tree.Apply(op, t, args...)
}

func numericResult(op tree.Op, l, r sqltype.Type) sqltype.Type {
	switch {
	case op == tree.Mul && l.Scale+r.Scale <= maxExactScale:
		return sqltype.Decimal(l.Precision+r.Precision, l.Scale+r.Scale)
	case op == tree.Mul || op == tree.Div:
		return sqltype.Decimal(inexact.Precision, max(inexact.Scale, l.Scale, r.Scale))
	}
	return wider(l, r, 1)
}

// keepsType is a function of each of the kinds, whose result has its argument's type.
func keepsType(op tree.Op, of ...sqltype.Kind) []signature {
	return tree.Map(of, func(kind sqltype.Kind) signature {
		return signature{args: kinds{kind}, build: func(_ *binder, args []tree.Expr, _ int32) tree.Expr {
			return tree.Apply(op, args[0].Type(), args...)
		}}
	})
}

// toWhole is a function that gives a whole number, of a numeric or of a double.
func toWhole(op tree.Op) []signature {
	return append(keepsType(op, sqltype.Float8), signature{args: kinds{sqltype.Numeric}, build: func(_ *binder, args []tree.Expr, _ int32) tree.Expr {
		t := args[0].Type()
		return tree.Apply(op, sqltype.Decimal(t.Precision-t.Scale+1, 0), args...)
	}})
}

// toDigits is round or trunc. The digits fix the result's scale, so they must be a constant.
func toDigits(op tree.Op) []signature {
	ofNumeric := func(b *binder, args []tree.Expr, at int32) tree.Expr {
		value, t := args[0], args[0].Type()
		digits, ok := integerOf(args[1])
		switch {
		case isNull(args[1]):
			return tree.Null(t)
		case !ok || digits > maxExactScale || digits < -sqltype.MaxPrecision:
			return b.unsupported(at, "a number of digits that is not a constant of at most 24")
		}
		scale := int(max(digits, 0))
		result := sqltype.Decimal(t.Precision-t.Scale+1+scale, scale)
		switch {
		case digits < 0:
			return tree.Apply(op, result, args...)
		case scale >= t.Scale:
			return tree.CastTo(value, result)
		}
		return tree.Apply(op, result, value)
	}
	ofDouble := func(b *binder, args []tree.Expr, at int32) tree.Expr {
		return b.convert(ofNumeric(b, []tree.Expr{b.convert(args[0], anyNumeric), args[1]}, at), double)
	}
	return append(toWhole(op),
		signature{args: kinds{sqltype.Numeric, sqltype.Int4}, build: ofNumeric},
		signature{args: kinds{sqltype.Float8, sqltype.Int4}, build: ofDouble, lastResort: true})
}

func isNull(e tree.Expr) bool {
	constant, ok := e.(*tree.Const)
	return ok && constant.Value.Null
}

// ofFloats is a function that is computed in doubles, also where it takes and returns numerics.
func ofFloats(op tree.Op, arity int) []signature {
	return []signature{
		plain(op, double, slices.Repeat(kinds{sqltype.Float8}, arity)...),
		{args: slices.Repeat(kinds{sqltype.Numeric}, arity), build: func(b *binder, args []tree.Expr, _ int32) tree.Expr {
			return b.convert(tree.Apply(op, double, b.convertAll(args, double)...), anyNumeric)
		}},
	}
}

func modulo() []signature {
	return tree.Map(kinds{sqltype.Int2, sqltype.Int4, sqltype.Int8, sqltype.Numeric}, func(kind sqltype.Kind) signature {
		return signature{args: kinds{kind, kind}, build: func(b *binder, args []tree.Expr, _ int32) tree.Expr {
			return b.arithmetic(tree.Mod, args[0], args[1])
		}}
	})
}

// shiftPoint makes a numeric of a count of thousandths or millionths.
func (b *binder) shiftPoint(count tree.Expr, scale int) tree.Expr {
	unit := pgvalue.Value{Type: sqltype.Decimal(scale, scale), Text: "0." + "00000"[:scale-1] + "1"}
	return b.arithmetic(tree.Mul, count, tree.Literal(unit))
}
