package importer

import (
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// Joins is the graph of a format that joins its tables by the shortest path. It also knows the joins
// that were not carried, so that a longer path never stands in for one of them.
type Joins struct{ edges []edge }

type edge struct {
	from, to string
	carried  bool
}

// Relate carries a many-to-one join. The first one to a model sets that model's key.
func (j *Joins) Relate(draft *Draft, from, to *Model, fromColumns, toColumns []Column) error {
	names := func(columns []Column) []string { return tree.Map(columns, func(c Column) string { return c.Name }) }
	key := slices.Sorted(slices.Values(names(toColumns)))
	switch {
	case from == to:
		return Unfitf("it joins a table to itself")
	case len(key) == 0 || len(key) != len(fromColumns):
		return Unfitf("its columns do not pair up")
	case to.Key != nil && !slices.Equal(to.Key, key):
		return Unfitf("it ends at other columns than an earlier join to %s, and a model has one key", to.Name)
	}
	for i := range key {
		from.Declare(fromColumns[i])
		to.Declare(toColumns[i])
	}
	to.Key = key
	draft.Relationships = append(draft.Relationships, &Relationship{from.Name, to.Name, names(fromColumns), names(toColumns)})
	j.edges = append(j.edges, edge{from.Name, to.Name, true})
	return nil
}

// Skip records a join that is not carried.
func (j *Joins) Skip(from, to string) { j.edges = append(j.edges, edge{from, to, false}) }

// Reach lists the root, and the models that it joins to in only one way. It reports the others.
func (j *Joins) Reach(draft *Draft, root string) []string {
	reached := []string{root}
	models, paths := j.paths(root, func(i int) bool { return j.edges[i].carried })
	for _, model := range models[1:] {
		if j.hasRival(root, model, paths[model]) {
			draft.Omit("the columns of "+model+" in view "+root, "more than one path of joins leads there")
		} else {
			reached = append(reached, model)
		}
	}
	return reached
}

// hasRival looks for a carried path of any length, which would take over if the source's checks drop
// this one, and for one that is not carried but just as short.
func (j *Joins) hasRival(root, model string, path []int) bool {
	return slices.ContainsFunc(path, func(without int) bool {
		_, carried := j.paths(root, func(i int) bool { return i != without && j.edges[i].carried })
		_, all := j.paths(root, func(i int) bool { return i != without })
		return carried[model] != nil || all[model] != nil && len(all[model]) <= len(path)
	})
}

// paths finds a shortest path, as indexes of edges, to each model that the usable ones lead to.
func (j *Joins) paths(root string, usable func(edge int) bool) (models []string, paths map[string][]int) {
	models, paths = []string{root}, map[string][]int{root: {}}
	for next := 0; next < len(models); next++ {
		for i, e := range j.edges {
			if e.from == models[next] && paths[e.to] == nil && usable(i) {
				models, paths[e.to] = append(models, e.to), slices.Concat(paths[e.from], []int{i})
			}
		}
	}
	return models, paths
}
