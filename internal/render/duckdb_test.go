package render_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// The combiner does whatever a source cannot, so it has no exceptions.
func TestDuckDBEvaluatesEveryOp(t *testing.T) {
	ops := render.DuckDB().Ops
	for _, op := range tree.Ops {
		if spelling := ops[op]; spelling.Write == nil || spelling.Only != nil {
			t.Errorf("DuckDB does not evaluate every call of %s", op)
		}
	}
}

func selecting(t *testing.T, exprs ...tree.Expr) render.Statement {
	var defs []tree.Def
	ids := &tree.IDs{}
	output := tree.Map(exprs, func(e tree.Expr) tree.Column { return tree.Define(&defs, ids, e) })
	statement, err := render.Render(tree.Query{Rel: tree.With(tree.OneRow(), defs...), Output: output}, render.DuckDB())
	if err != nil {
		t.Fatal(err)
	}
	return statement
}

func TestValuesAreParametersInOrderOfAppearance(t *testing.T) {
	first, second := pgvalue.Text("'$2"), pgvalue.Text("{0}")
	got := selecting(t, tree.Apply(tree.Concat, first.Type, tree.Literal(first), tree.Literal(second), tree.Literal(first)))
	const want = "SELECT CAST((CAST($1 AS VARCHAR) || CAST($2 AS VARCHAR) || CAST($1 AS VARCHAR)) AS VARCHAR)"
	if got.SQL != want || !slices.Equal(got.Params, []pgvalue.Value{first, second}) {
		t.Errorf("got %s with %v", got.SQL, got.Params)
	}
}

func TestAGuardsFailureBecomesItsOwnRefusal(t *testing.T) {
	var guards []tree.Expr
	for i := range 12 {
		guards = append(guards, tree.Unless(tree.Bool(true), refusal.New(refusal.ZeroDenominator, "%d", i)))
	}
	statement := selecting(t, guards...)
	tokens := slices.DeleteFunc(slices.Clone(statement.Params), func(v pgvalue.Value) bool { return !strings.Contains(v.Text, "guard") })
	if len(tokens) != len(guards) {
		t.Fatalf("%d tokens for %d guards", len(tokens), len(guards))
	}
	for i, token := range tokens {
		if got := statement.Refusal(fmt.Errorf("cannot cast %q", token.Text)); got.Error() != fmt.Sprint(i) {
			t.Errorf("guard %d gave the refusal of guard %v", i, got)
		}
	}
	if other := errors.New("another failure"); statement.Refusal(other) != other || statement.Refusal(nil) != nil {
		t.Error("an error that is no guard's was changed")
	}
}
