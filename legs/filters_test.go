package legs

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

var looked = tree.Column{ID: 1, T: tree.BigInt}

func number(r *rapid.T, depth int) tree.Expr {
	if depth == 0 {
		return oneOf[tree.Expr](r, looked, looked, tree.Int(sqltype.Int8, 1), tree.Int(sqltype.Int8, 2), tree.Null(tree.BigInt))
	}
	op := oneOf(r, tree.Add, tree.Coalesce, tree.Greatest, tree.Case)
	args := []tree.Expr{number(r, depth-1), number(r, depth-1)}
	if op == tree.Case {
		args = append([]tree.Expr{condition(r, depth-1)}, args...)
	}
	return tree.Apply(op, tree.BigInt, args...)
}

func condition(r *rapid.T, depth int) tree.Expr {
	value := func() tree.Expr { return number(r, rapid.IntRange(0, min(depth, 1)).Draw(r, "depth")) }
	ops := []tree.Op{tree.Eq, tree.Lt, tree.Same, tree.In, tree.IsNull}
	if depth > 0 {
		ops = append(ops, tree.And, tree.Or, tree.Coalesce, tree.Not, tree.Not, tree.Not, tree.IsTrue)
	}
	switch op := oneOf(r, ops...); op {
	case tree.And, tree.Or, tree.Coalesce:
		return tree.Test(op, condition(r, depth-1), condition(r, depth-1))
	case tree.Not, tree.IsTrue:
		return tree.Test(op, condition(r, depth-1))
	case tree.IsNull:
		return tree.Test(op, value())
	case tree.In:
		return tree.Test(op, value(), value(), value())
	default:
		return tree.Test(op, value(), value())
	}
}

// A condition that wrongly enters a lookup leg loses the facts that have no match.
func TestAConditionThatRejectsNullIsNotTrueOfIt(t *testing.T) {
	count, rejecting := newEvaluator(t), 0
	rapid.Check(t, func(r *rapid.T) {
		if cond := condition(r, 3); rejectsNull(cond) {
			if rejecting++; count(r, looked, []tree.Expr{tree.Null(looked.T)}, cond) > 0 {
				r.Fatal("PostgreSQL finds it true")
			}
		}
	})
	if !t.Failed() && rejecting < 100 {
		t.Errorf("only %d conditions rejected NULL", rejecting)
	}
}

func TestCommonConditionsRejectNull(t *testing.T) {
	one := tree.Int(sqltype.Int8, 1)
	equal, missing := tree.Test(tree.Eq, looked, one), tree.Test(tree.IsNull, looked)
	for name, cond := range map[string]tree.Expr{
		"=": equal, "is not null": tree.NotNull(looked), "not in": tree.Test(tree.Not, tree.Test(tree.In, looked, one, one)),
		"or": tree.Test(tree.Or, equal, equal), "and": tree.Test(tree.And, missing, equal), "is true": tree.Test(tree.IsTrue, equal),
	} {
		if !rejectsNull(cond) {
			t.Errorf("%s would stay out of a lookup leg", name)
		}
	}
}
