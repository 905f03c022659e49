package render

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// block is a SELECT whose select list is not written yet. Nodes join the same block until one needs
// the results of another, which then becomes a subquery. So no parameter is repeated in GROUP BY,
// where systems disagree about aliases and parameters.
type block struct {
	columns map[int]string // by column ID
	from    string
	where   []string
	tail    string // GROUP BY, or ORDER BY and LIMIT
	joined  bool   // from is a join
	grouped bool   // it ends in a plain GROUP BY, which an ORDER BY may follow
	total   bool   // it aggregates all its rows into one
	sealed  bool   // it computes, groups or sorts, so nothing more can be added
}

// computes reports whether a definition does more than rename one of the block's columns.
func (b *block) computes(def tree.Def) bool {
	column, renames := def.Expr.(tree.Column)
	_, own := b.columns[column.ID]
	return !renames || !own
}

func (b *block) selecting(list []string) string {
	if len(list) == 0 {
		list = []string{"1"}
		if b.total {
			list = []string{"count(*)"}
		}
	}
	sql := "SELECT " + strings.Join(list, ", ")
	if b.from != "" {
		sql += " FROM " + b.from
	}
	if len(b.where) > 0 {
		sql += " WHERE " + strings.Join(b.where, " AND ")
	}
	return sql + b.tail
}

func columnName(id int) string { return "c" + strconv.Itoa(id) }

func (w *writer) alias() string {
	w.aliases++
	return "t" + strconv.Itoa(w.aliases)
}

// derived is the block that reads a subquery, whose columns are named after ids.
func (w *writer) derived(sql string, ids []int) *block {
	alias := w.alias()
	b := &block{from: "(" + sql + ") " + alias, columns: map[int]string{}}
	for _, id := range ids {
		b.columns[id] = alias + "." + columnName(id)
	}
	return b
}

// wrap makes b a subquery that returns the columns wanted above.
func (w *writer) wrap(b *block) *block {
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(b.columns)), func(id int) bool { return w.wanted[id] == 0 })
	return w.derived(b.selecting(tree.Map(ids, func(id int) string { return b.columns[id] + " AS " + columnName(id) })), ids)
}

// open returns a block with the rows of b that can still be added to.
func (w *writer) open(b *block) *block {
	if b.sealed {
		return w.wrap(b)
	}
	return b
}

// want keeps columns in the subqueries below, until done is called.
func (w *writer) want(columns []tree.Column) (done func()) {
	for _, column := range columns {
		w.wanted[column.ID]++
	}
	return func() {
		for _, column := range columns {
			w.wanted[column.ID]--
		}
	}
}
