package semantic

import (
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

type kinds = []sqltype.Kind

// builder makes a call from arguments that have the kinds of its signature.
type builder func(b *binder, args []tree.Expr, at int32) tree.Expr

// signature is one overload of a function or operator.
type signature struct {
	args  kinds
	build builder
	// lastResort marks one that PostgreSQL lacks, and that must not win a call that PostgreSQL accepts.
	lastResort bool
}

// callee is what is being called, for messages.
type callee struct {
	name     string
	at       int32
	operator bool
}

func functionCall(name string, at int32) callee { return callee{name: name, at: at} }

// plain is the signature of an Op that takes its arguments as they are.
func plain(op tree.Op, result sqltype.Type, args ...sqltype.Kind) signature {
	return signature{args: args, build: func(_ *binder, args []tree.Expr, _ int32) tree.Expr { return tree.Apply(op, result, args...) }}
}

// swapped is s with its two arguments the other way round.
func swapped(s signature) signature {
	return signature{args: kinds{s.args[1], s.args[0]}, build: func(b *binder, args []tree.Expr, at int32) tree.Expr {
		return s.build(b, []tree.Expr{args[1], args[0]}, at)
	}}
}

func (b *binder) apply(c callee, candidates []signature, args []tree.Expr) tree.Expr {
	chosen, args := b.resolveCall(c, candidates, args)
	if b.err != nil {
		return b.fail(nowhere, b.err)
	}
	return chosen.build(b, args, c.at)
}

// resolveCall picks the overload that PostgreSQL would, and converts the arguments for it.
func (b *binder) resolveCall(c callee, candidates []signature, args []tree.Expr) (signature, []tree.Expr) {
	given := tree.Map(args, func(e tree.Expr) sqltype.Kind { return e.Type().Kind })
	best := bestSignatures(candidates, given, c.operator)
	switch len(best) {
	case 0:
		b.noSuchCall(c, args)
		return signature{}, args
	case 1:
	default:
		b.fail(c.at, refusal.Mistake(refusal.AmbiguousFunction, "%s", c.describe("is not unique", args)).
			WithHint("Could not choose a best candidate. You might need to add explicit type casts."))
	}
	converted := make([]tree.Expr, len(args))
	for i, arg := range args {
		converted[i] = b.convert(arg, sqltype.Of(best[0].args[i]))
	}
	return best[0], converted
}

func isPreferred(k sqltype.Kind) bool {
	return k == sqltype.Float8 || k == sqltype.Text || k == sqltype.Timestamptz
}

// bestSignatures follows "Type Conversion" in PostgreSQL's manual.
func bestSignatures(all []signature, given kinds, operator bool) []signature {
	left := slices.DeleteFunc(slices.Clone(all), func(s signature) bool { return !slices.EqualFunc(given, s.args, implicit) })
	if len(left) < 2 {
		return left
	}
	keepMost := func(scores func(given, taken sqltype.Kind) bool) {
		left = highest(left, func(s signature) (score int) {
			for i, taken := range s.args {
				if scores(given[i], taken) {
					score++
				}
			}
			return score
		})
	}
	left = highest(left, func(s signature) int { return map[bool]int{false: 1}[s.lastResort] })
	if known := slices.Max(given); operator && slices.Contains(given, sqltype.Unknown) {
		if i := slices.IndexFunc(left, func(s signature) bool { return slices.Equal(s.args, kinds{known, known}) }); i >= 0 {
			return left[i : i+1]
		}
	}
	keepMost(func(given, taken sqltype.Kind) bool { return given == taken })
	keepMost(func(given, taken sqltype.Kind) bool {
		return given == taken || given != sqltype.Unknown && isPreferred(taken)
	})
	keepMost(func(given, taken sqltype.Kind) bool { return given == sqltype.Unknown && taken == sqltype.Text })
	for i, kind := range given {
		if kind == sqltype.Unknown && slices.ContainsFunc(left, func(s signature) bool { return !sameCategory(s.args[i], left[0].args[i]) }) {
			return left
		}
	}
	keepMost(func(given, taken sqltype.Kind) bool { return given == sqltype.Unknown && isPreferred(taken) })
	return left
}

func highest(list []signature, score func(signature) int) []signature {
	best := slices.Max(tree.Map(list, score))
	return slices.DeleteFunc(list, func(s signature) bool { return score(s) < best })
}

func (c callee) describe(fault string, args []tree.Expr) string {
	names := tree.Map(args, func(e tree.Expr) string { return e.Type().Kind.String() })
	if c.operator {
		return "operator " + fault + ": " + strings.Join(slices.Insert(names, len(names)-1, c.name), " ")
	}
	return "function " + c.name + "(" + strings.Join(names, ", ") + ") " + fault
}

func (b *binder) noSuchCall(c callee, args []tree.Expr) tree.Expr {
	return b.fail(c.at, refusal.Mistake(refusal.UndefinedFunction, "%s", c.describe("does not exist", args)).
		WithHint("Nothing on the allow-list matches the given name and argument types. You might need to add explicit type casts."))
}
