package tables

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/internal/importer"
)

// graph is models and relationships in which no model has two paths to another, or one to itself.
// A foreign key that would add one leads to a copy of its table instead:
//
//	sales → customers → cities          sales → customers → cities
//	sales → stores ───→ cities    ⇒     sales → stores ───→ stores_city
type graph struct {
	draft  *importer.Draft
	names  names
	nodes  []*node
	tables map[string]*node // each table's own model, by tableKey
}

type node struct {
	table   *Table
	model   *importer.Model
	copies  int // how many copies lead here, itself included
	lookups []lookup
	sources []*node
}

// lookup is a foreign key, and the role that its target plays.
type lookup struct {
	role string
	to   *node
}

// maxCopies ends the chains of copies, which a cycle of foreign keys would make endless.
const maxCopies = 2

func tableKey(name []string) string { return fmt.Sprintf("%q", name) }

func (g *graph) addTable(t *Table) *node {
	key, _ := t.resolve(t.Key) // a column that cannot be declared is listed already
	n := g.add(t, g.names.take(t.Name[len(t.Name)-1], snake(t.Name...)), key)
	g.tables[tableKey(t.Name)] = n
	return n
}

func (g *graph) add(t *Table, name string, key []string) *node {
	n := &node{table: t, model: &importer.Model{Name: name, Table: t.Name, Key: key}}
	n.declare(key)
	g.nodes, g.draft.Models = append(g.nodes, n), append(g.draft.Models, n.model)
	return n
}

func (n *node) declare(columns []string) {
	for _, column := range n.table.columns {
		if slices.Contains(columns, column.Name) {
			n.model.Declare(column)
		}
	}
}

// relate follows the foreign keys of each model, and of the copies that this adds.
func (g *graph) relate() {
	for i := 0; i < len(g.nodes); i++ {
		from := g.nodes[i]
		for _, key := range from.table.ForeignKeys {
			if from.copies == maxCopies {
				break
			}
			if err := g.follow(from, key); err != nil {
				g.draft.Omit(fmt.Sprintf("foreign key %s (%s)", from.table, strings.Join(key.Columns, ", ")), "%s", err)
			}
		}
	}
}

func (g *graph) follow(from *node, key adapters.ForeignKey) error {
	to := g.tables[tableKey(key.To)]
	if to == nil {
		return fmt.Errorf("table %s is not carried", strings.Join(key.To, "."))
	}
	columns, err := from.table.resolve(key.Columns)
	if err != nil {
		return err
	}
	targets, err := to.table.resolve(key.ToColumns)
	if err != nil {
		return err
	}
	if len(columns) == 0 || len(columns) != len(targets) {
		return fmt.Errorf("it pairs %d columns with %d", len(columns), len(targets))
	}
	role := roleOf(from.table, key, to.model.Name)
	if !sameSet(targets, to.model.Key) || addsSecondPath(from, to) {
		to = g.add(to.table, g.names.take(snake(from.model.Name, role)), targets)
		to.copies = from.copies + 1
	}
	from.declare(columns)
	from.lookups, to.sources = append(from.lookups, lookup{role, to}), append(to.sources, from)
	g.draft.Relationships = append(g.draft.Relationships,
		&importer.Relationship{From: from.model.Name, FromColumns: columns, To: to.model.Name, ToColumns: targets})
	return nil
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// roleOf takes ship_to from ship_to_id. Failing that, the target's name will do unless it has several roles.
func roleOf(t *Table, key adapters.ForeignKey, target string) string {
	columns := snake(key.Columns...)
	if role, ok := strings.CutSuffix(columns, "_id"); ok && len(key.Columns) == 1 {
		return role
	}
	rival := func(other adapters.ForeignKey) bool {
		return slices.Equal(other.To, key.To) && !slices.Equal(other.Columns, key.Columns)
	}
	if slices.Equal(t.Name, key.To) || slices.ContainsFunc(t.ForeignKeys, rival) {
		return columns
	}
	return snake(target)
}

// addsSecondPath reports whether something that reaches from already reaches something that to reaches.
func addsSecondPath(from, to *node) bool {
	reached := closure(closure([]*node{from}, func(n *node) []*node { return n.sources }), (*node).targets)
	return slices.ContainsFunc(closure([]*node{to}, (*node).targets), func(n *node) bool { return slices.Contains(reached, n) })
}

func (n *node) targets() (all []*node) {
	for _, l := range n.lookups {
		all = append(all, l.to)
	}
	return all
}

// closure lists the nodes, and all that any number of steps from them lead to.
func closure(start []*node, step func(*node) []*node) (all []*node) {
	seen := map[*node]bool{}
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !seen[n] {
			seen[n], all, queue = true, append(all, n), append(queue, step(n)...)
		}
	}
	return all
}
