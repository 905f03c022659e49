package importertest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/internal/importer"
)

// Shop is the database that every provider's input describes, in its own format:
//
//   - the tables public.orders and public.customers, and a table public.ghosts that the database lacks;
//   - orders.status, with Description and Label, and with Term in the glossary;
//   - the relationship from orders.customer_id to customers.id;
//   - the metric revenue, which is the sum of orders.amount.
const Shop = `
create table customers (id integer primary key, region text);
create table orders (id bigint primary key, customer_id integer references customers, ordered_on date, status text, amount numeric(10,2));
insert into customers values (1, 'north'), (2, 'south'), (3, 'west');
insert into orders values (1, 1, '2024-01-05', 'paid', 10.50), (2, 1, '2024-01-20', 'open', 4), (3, 2, '2024-02-01', 'paid', 7.25),
  (4, null, '2024-02-09', 'paid', 100), (5, 2, '2024-03-03', null, null);`

// What a provider's input says of orders.status, to come through unchanged.
const (
	Description = "Où en est la commande: \"paid\" or 'open' # not a comment\nA second line, with ${HOME} and a \\."
	Label       = "PII.Sensitive"
	Term        = "Order status"
	Definition  = "How far an order has come: open, then paid."
)

// Subject is a provider whose input describes Shop, and the names that its catalog gives things.
type Subject struct {
	Provider importer.Provider
	View     string // the view of orders
	Status   string // its dimension for orders.status
	Region   string // its dimension for customers.region, given Relationships
}

// Run holds a provider to the port, and to each capability that it declares.
func Run(t *testing.T, s Subject) {
	lab := NewLab(t, Shop)
	served, can := lab.Serve(t, s.Provider), s.Provider.Capabilities()
	var written catalog
	must(t, yaml.Unmarshal([]byte(served.YAML), &written))
	status := written.Views[s.View].Dimensions[s.Status]
	for _, c := range []struct {
		name     string
		declared bool
		test     func(*testing.T)
	}{
		{"dimensions", true, func(t *testing.T) {
			served.Answers(t, fmt.Sprintf("select %s, count(*) from %s group by 1", s.Status, s.View), "select status, count(*) from orders group by 1")
		}},
		{"missing table", true, func(t *testing.T) { listsMissingTable(t, served) }},
		{"same twice", true, func(t *testing.T) {
			again, err := importer.Import(t.Context(), s.Provider, lab.Source)
			must(t, err)
			equal(t, again.YAML, served.YAML)
		}},
		{"source down", true, func(t *testing.T) {
			if _, err := importer.Import(t.Context(), s.Provider, down{lab.Source}); !errors.Is(err, errDown) {
				t.Errorf("got %v, want the source's error", err)
			}
		}},
		{"metrics", can.Metrics, func(t *testing.T) {
			served.Answers(t, fmt.Sprintf("select %s, revenue from %s", s.Status, s.View), "select status, sum(amount) from orders group by 1")
		}},
		{"relationships", can.Relationships, func(t *testing.T) {
			served.Answers(t, fmt.Sprintf("select %s, count(*) from %s group by 1", s.Region, s.View),
				"select region, count(*) from orders o left join customers c on c.id = o.customer_id group by 1")
		}},
		{"descriptions", can.Descriptions, func(t *testing.T) { equal(t, status.Description, Description) }},
		{"labels", can.Labels, func(t *testing.T) { has(t, status.Labels, Label) }},
		{"glossary", can.Glossary, func(t *testing.T) { has(t, written.Knowledge.Glossary, term{Term, Definition}) }},
	} {
		if c.declared {
			t.Run(c.name, c.test)
		}
	}
}

// catalog is what the suite reads back.
type catalog struct {
	Views map[string]struct {
		Dimensions map[string]struct {
			Description string
			Labels      []string
		}
	}
	Knowledge struct{ Glossary []term }
}

type term struct{ Term, Definition string }

func listsMissingTable(t *testing.T, served *Served) {
	i := slices.IndexFunc(served.Omitted, func(o importer.Omission) bool { return strings.Contains(o.String(), "ghosts") })
	if i < 0 {
		t.Fatalf("the omissions do not name it: %q", served.Omitted)
	}
	has(t, strings.Split(served.YAML, "\n"), "#   "+served.Omitted[i].String())
}

var errDown = errors.New("the source is down")

type down struct{ importer.Source }

func (down) Describe(context.Context, []string) ([]adapters.Column, error) { return nil, errDown }

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func has[T comparable](t *testing.T, got []T, want T) {
	t.Helper()
	if !slices.Contains(got, want) {
		t.Errorf("got %v, want it to have %v", got, want)
	}
}
