package semantic

import (
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/pgformat"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

var (
	intZero, intOne = tree.Int(kInt, 0), tree.Int(kInt, 1)
	noFlags         = textConstant("")
)

// optional is s, and s without one or more of its last arguments, which then have these values.
func optional(s signature, defaults ...tree.Expr) []signature {
	all := []signature{s}
	for i := range defaults {
		all = append(all, signature{args: s.args[:len(s.args)-len(defaults)+i], build: func(b *binder, args []tree.Expr, at int32) tree.Expr {
			return s.build(b, slices.Concat(args, defaults[i:]), at)
		}})
	}
	return all
}

// ofEach is a function of one argument, of any of the kinds.
func ofEach(op tree.Op, result sqltype.Type, of ...sqltype.Kind) []signature {
	return tree.Map(of, func(kind sqltype.Kind) signature { return plain(op, result, kind) })
}

func toChar() []signature {
	return tree.Map(kinds{kInt, sqltype.Int8, kNum, sqltype.Float4, kDbl, kTS, kTZ, kSpan}, func(kind sqltype.Kind) signature {
		if kind == kTZ {
			return signature{args: kinds{kind, kText}, build: instantToChar}
		}
		return plain(tree.ToChar, text, kind, kText)
	})
}

// instantToChar formats the wall clock where that is the same, since more sources can.
func instantToChar(b *binder, args []tree.Expr, _ int32) tree.Expr {
	if pattern, ok := args[1].(*tree.Const); ok && !pgformat.ParseTimePattern(pattern.Value.Text).ShowsZone() {
		return tree.Apply(tree.ToChar, text, b.convert(args[0], timestamp), pattern)
	}
	return tree.ApplyWith(tree.ToChar, tree.Options{Zone: b.env.Clock.Zone}, text, args...)
}

func fromPattern(b *binder, args []tree.Expr, _ int32) tree.Expr {
	return tree.ApplyWith(tree.ToTimestamp, tree.Options{Zone: b.env.Clock.Zone}, timestamptz, args...)
}

func matches(negate bool, flags string) signature {
	return signature{args: kinds{kText, kText}, build: func(_ *binder, args []tree.Expr, _ int32) tree.Expr {
		return negated(negate, tree.Test(tree.RegexpLike, args[0], args[1], textConstant(flags)))
	}}
}

func regexpReplace() []signature {
	withFlags := func(_ *binder, args []tree.Expr, _ int32) tree.Expr {
		global := tree.Test(tree.Gt, tree.Apply(tree.Position, integer, args[3], textConstant("g")), intZero)
		return tree.Apply(tree.RegexpReplace, text, args[0], args[1], args[2], intOne, tree.Apply(tree.Case, integer, global, intZero, intOne), args[3])
	}
	return append(optional(plain(tree.RegexpReplace, text, kText, kText, kText, kInt, kInt, kText), intOne, intOne, noFlags),
		signature{args: kinds{kText, kText, kText, kText}, build: withFlags})
}

func substrings() []signature {
	similar := func(_ *binder, args []tree.Expr, _ int32) tree.Expr {
		return tree.Apply(tree.RegexpPart, text, args[0], tree.Apply(tree.SimilarEscape, text, args[1:]...))
	}
	return []signature{
		plain(tree.Substring, text, kText, kInt), plain(tree.Substring, text, kText, kInt, kInt),
		plain(tree.RegexpPart, text, kText, kText), {args: kinds{kText, kText, kText}, build: similar},
	}
}

// overlay takes a text, what to put in it, a start and perhaps how much that replaces.
func overlay(b *binder, args []tree.Expr, _ int32) tree.Expr {
	args = append(args, tree.Apply(tree.Length, integer, args[1]))
	head := tree.Apply(tree.Substring, text, args[0], intOne, b.arithmetic(tree.Sub, args[2], intOne))
	tail := tree.Apply(tree.Substring, text, args[0], b.arithmetic(tree.Add, args[2], args[3]))
	return tree.Apply(tree.Concat, text, tree.Apply(tree.Concat, text, head, args[1]), tail)
}

func bitLength(b *binder, args []tree.Expr, _ int32) tree.Expr {
	return b.arithmetic(tree.Mul, tree.Apply(tree.OctetLength, integer, args...), tree.Int(kInt, 8))
}

// quoted is a function of any type that quotes its text, and gives ifNull for NULL.
func quoted(ifNull tree.Expr) (all []signature) {
	build := func(b *binder, args []tree.Expr, _ int32) tree.Expr {
		return tree.Apply(tree.Coalesce, text, tree.Apply(tree.QuoteLiteral, text, b.convert(args[0], text)), ifNull)
	}
	for kind := sqltype.Bool; kind <= sqltype.Interval; kind++ {
		all = append(all, signature{args: kinds{kind}, build: build})
	}
	return all
}
