package semantic

import (
	"math"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

var integerKinds = kinds{sqltype.Int2, kInt, sqltype.Int8}

func logarithms() []signature {
	inBase := func(b *binder, args []tree.Expr, _ int32) tree.Expr {
		ln := func(e tree.Expr) tree.Expr { return tree.Apply(tree.Ln, double, b.convert(e, double)) }
		return b.convert(b.arithmetic(tree.Div, ln(args[1]), ln(args[0])), anyNumeric)
	}
	return append(ofFloats(tree.Log10, 1), signature{args: kinds{kNum, kNum}, build: inBase})
}

// byDegree multiplies or divides by the radians in a degree.
func byDegree(op tree.Op) signature {
	return signature{args: kinds{kDbl}, build: func(_ *binder, args []tree.Expr, _ int32) tree.Expr {
		return tree.Apply(op, double, args[0], tree.Literal(pgvalue.Float(kDbl, math.Pi/180)))
	}}
}

func bitwise(op tree.Op) []signature {
	return tree.Map(integerKinds, func(kind sqltype.Kind) signature { return plain(op, sqltype.Of(kind), kind, kind) })
}

func bitShifts(op tree.Op) []signature {
	return tree.Map(integerKinds, func(kind sqltype.Kind) signature { return plain(op, sqltype.Of(kind), kind, kInt) })
}
