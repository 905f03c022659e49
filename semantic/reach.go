package semantic

import (
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// reach is a fact model, and the shortest many-to-one path from it to every model that has one.
type reach struct {
	model  *Model
	steps  map[*Model]step
	owners map[int]*Model // by column ID, of the whole catalog
}

type step struct {
	from  *Model
	on    tree.Expr
	depth int
	order int  // of discovery, which puts a model after the one that it is reached from
	tied  bool // another path is just as short
}

func (l *loader) reach(fact *Model) *reach {
	if known := l.reaches[fact]; known != nil {
		return known
	}
	r := &reach{model: fact, steps: map[*Model]step{fact: {}}, owners: l.owners}
	for queue := []*Model{fact}; len(queue) > 0; queue = queue[1:] {
		from := r.steps[queue[0]]
		for _, next := range queue[0].lookups {
			known, seen := r.steps[next.to]
			switch {
			case !seen:
				known = step{from: queue[0], on: next.on, depth: from.depth + 1, order: len(r.steps), tied: from.tied}
				queue = append(queue, next.to)
			case known.depth == from.depth+1:
				known.tied = true
			}
			r.steps[next.to] = known
		}
	}
	l.reaches[fact] = r
	return r
}

// obstacle returns a model that e reads but that no one path reaches, and whether that is for a tie.
func (r *reach) obstacle(e tree.Expr) (m *Model, tied bool) {
	for _, column := range tree.Reads(e) {
		if owner := r.owners[column.ID]; owner != nil {
			if s, reached := r.steps[owner]; !reached || s.tied {
				return owner, s.tied
			}
		}
	}
	return nil, false
}

// lookupsFor lists the steps that it takes to read the columns.
func (r *reach) lookupsFor(columns []tree.Column) []tree.Lookup {
	var needed []*Model
	for _, column := range columns {
		for m := r.owners[column.ID]; m != nil && m != r.model && !slices.Contains(needed, m); m = r.steps[m].from {
			needed = append(needed, m)
		}
	}
	slices.SortFunc(needed, func(a, b *Model) int { return r.steps[a].order - r.steps[b].order })
	return tree.Map(needed, func(m *Model) tree.Lookup {
		return tree.Lookup{From: &r.steps[m].from.Model, To: &m.Model, On: r.steps[m].on}
	})
}
