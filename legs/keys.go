package legs

import (
	"fmt"
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// Keys lets a leg skip the rows whose join key another leg did not return. The answer is the same with
// or without them, so whoever runs the plan decides whether they are worth waiting for.
type Keys struct {
	From   int // the other leg, as an index into Plan.Legs
	Column int // of its output
	// Param stands in the leg's statement for the array of keys. As NULL, it keeps every row.
	Param pgvalue.Value
	// Selective is true for the keys of a filtered lookup, which the facts must match.
	Selective bool
}

// keyFlow is Keys between two fragments, before they are legs.
type keyFlow struct {
	Keys
	from, to *fragment
	column   tree.Column // as from's models have it
}

// sendKeys lets keys flow along each join between two legs, in one direction: from a filtered lookup to
// its facts, or else from the facts to the lookup.
func (f *factPlan) sendKeys() (flows []keyFlow) {
	for _, lookup := range f.fragments[1:] {
		on, ok := tree.As(lookup.on, tree.Eq)
		if !ok {
			continue
		}
		reference, isColumn := on.Args[0].(tree.Column)
		key, isKey := on.Args[1].(tree.Column)
		if kind := key.T.Kind; !isColumn || !isKey || !kind.IsInteger() && !kind.IsText() && kind != sqltype.UUID {
			continue
		}
		flow, target := keyFlow{Keys{Selective: true}, lookup, f.owner(reference), key}, reference
		if !lookup.filtered || !f.maySend(flow) {
			flow, target = keyFlow{Keys{}, flow.to, lookup, reference}, key
		}
		flow.Param = pgvalue.Value{Type: sqltype.ArrayOf(flow.column.T), Text: fmt.Sprint("keys ", f.ids.New(key.T).ID)}
		among := tree.Test(tree.AmongKeys, target, tree.Literal(flow.Param))
		if f.maySend(flow) && f.Sources[flow.to.root.Source].Evaluates(among) {
			flow.to.where, flows = append(flow.to.where, among), append(flows, flow)
		}
	}
	return flows
}

func (f *factPlan) maySend(flow keyFlow) bool {
	return f.runs(WithoutSentKeys) && slices.Contains(f.Sources[flow.from.root.Source].SendsKeysTo, flow.to.root.Source)
}

// connect records the flows, once their fragments are legs.
func (f *factPlan) connect(flows []keyFlow) {
	for _, flow := range flows {
		column := flow.column
		if flow.from == f.own() {
			column = f.pull(column).(tree.Column)
		}
		flow.From, flow.Column = flow.from.leg, slices.Index(f.plan.Legs[flow.from.leg].Query.Output, column)
		leg := &f.plan.Legs[flow.to.leg]
		leg.Keys, leg.Role = append(leg.Keys, flow.Keys), fmt.Sprintf("%s, narrowed to the keys of leg %d if they are few", leg.Role, flow.From+1)
	}
}
