package semantic

import (
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// Knowledge is what a catalog says in words, beside its definitions.
type Knowledge struct {
	Glossary   []Term
	Caveats    []Caveat
	NotDefined []NotDefined
	Examples   []Example
}

// Topic is a view, or one of its dimensions or metrics.
type Topic struct {
	View   string
	Column string // empty for the view itself
}

func (t Topic) String() string {
	if t.Column == "" {
		return t.View
	}
	return t.View + "." + t.Column
}

// Term is an entry of the glossary.
type Term struct {
	Term, Definition string
	About            []Topic
}

// Caveat is a warning that travels with what it is about.
type Caveat struct {
	Text  string
	About []Topic
}

// NotDefined is something that people ask for, and that has no certified definition.
type NotDefined struct {
	Term, Reason string
	Aliases      []string
	About        []Topic // empty where it holds for every view
}

// Example is a question, with the statement that answers it.
type Example struct {
	Question, SQL string
	About         []Topic
	statement     Statement
}

// Knowledge returns the entries that a caller may read. An entry's words may tell of anything that it
// is about or that its statement names, so the caller must be able to see all of that.
func (b *Bundle) Knowledge(caller identity.Caller) Knowledge {
	all := b.knowledge
	return Knowledge{
		Glossary:   those(all.Glossary, func(t Term) bool { return b.shows(t.About, caller) }),
		Caveats:    those(all.Caveats, func(c Caveat) bool { return b.shows(c.About, caller) }),
		NotDefined: those(all.NotDefined, func(n NotDefined) bool { return b.shows(n.About, caller) }),
		Examples:   those(all.Examples, func(e Example) bool { return b.shows(e.About, caller) && b.try(e, caller) == nil }),
	}
}

func those[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(entry T) bool { return !keep(entry) })
}

func (b *Bundle) shows(topics []Topic, caller identity.Caller) bool {
	return !slices.ContainsFunc(topics, func(t Topic) bool {
		v := b.views[t.View]
		return !v.shownTo(caller) || slices.ContainsFunc(v.metrics, func(m *metric) bool { return m.name == t.Column && !v.showsMetric(m, caller) })
	})
}

func (b *Bundle) try(e Example, caller identity.Caller) error {
	_, err := b.Bind(e.statement, Env{Caller: caller, Setting: func(string) (string, bool) { return "", true }}, nil)
	return err
}

// isCalled ignores case, and takes a space or a hyphen for the underscore that SQL would have.
func (n NotDefined) isCalled(name string) bool {
	same := func(term string) bool { return strings.EqualFold(asName.Replace(term), asName.Replace(name)) }
	return same(n.Term) || slices.ContainsFunc(n.Aliases, same)
}

var asName = strings.NewReplacer(" ", "_", "-", "_")

func (n NotDefined) holdsFor(view string) bool {
	return len(n.About) == 0 || slices.ContainsFunc(n.About, func(t Topic) bool { return t.View == view })
}

// explained gives the refusal of an unknown name the hint of an entry that lists it as not defined.
func (b *binder) explained(err *refusal.Error, name string) *refusal.Error {
	for _, n := range b.bundle.knowledge.NotDefined {
		applies := err.Name == refusal.ViewUnknown || slices.ContainsFunc(b.uses, func(u *viewUse) bool { return n.holdsFor(u.view.name) })
		if applies && n.isCalled(name) && b.bundle.shows(n.About, b.env.Caller) {
			return err.WithHint("%q is not defined: %s", n.Term, n.Reason)
		}
	}
	return err
}
