package semantic

import (
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// cte is bound afresh wherever it is used, so each use groups and filters on its own.
type cte struct {
	node      *pg.CommonTableExpr
	scope     *scope
	recursive bool
	previous  *previousRound // set inside its own recursive term
}

func (b *binder) with(clause *pg.WithClause, outer *scope) *scope {
	var names []string
	for _, node := range clause.GetCtes() {
		c := node.GetCommonTableExpr()
		if c.Ctequery.GetSelectStmt() == nil {
			b.notAllowed(c.Location)
		}
		if slices.Contains(names, c.Ctename) {
			b.mistake(c.Location, refusal.DuplicateAlias, "WITH query name %q specified more than once", c.Ctename)
		}
		b.spend(selectCost)
		names, outer = append(names, c.Ctename), &scope{parent: outer, ctes: []cte{{node: c, scope: outer, recursive: clause.Recursive}}}
		if b.err != nil {
			break
		}
	}
	return outer
}

func (b *binder) useCTE(c cte) relation {
	if c.previous != nil {
		return c.previous.use(b)
	}
	var r relation
	if s := c.node.Ctequery.GetSelectStmt(); c.recursive && s.Op == pg.SetOperation_SETOP_UNION {
		r = b.recursion(c, s)
	} else {
		r = b.subselect(c.node.Ctequery, c.scope)
	}
	r.columns = b.renamed(r.columns, c.node.Ctename, c.node.Aliascolnames)
	return r
}

// previousRound is what a recursive term reads under its CTE's own name.
type previousRound struct {
	table   *tree.Table
	columns []column
	used    bool
}

func (p *previousRound) use(b *binder) relation {
	if p.used {
		b.mistake(nowhere, refusal.InvalidRecursion, "a recursive reference must not appear more than once")
	}
	p.used = true
	return relation{rel: p.table, columns: p.columns}
}

// recursion binds a union whose second term may read the rows so far. Those have the first term's types.
func (b *binder) recursion(c cte, s *pg.SelectStmt) relation {
	if len(s.SortClause) > 0 || s.LimitCount != nil || s.LimitOffset != nil {
		b.unsupported(c.node.Location, "ORDER BY or LIMIT in a recursive query")
	}
	outer := b.with(s.WithClause, c.scope)
	first := b.query(s.Larg, outer, whole)
	c.previous = &previousRound{table: &tree.Table{Name: []string{"round" + strconv.Itoa(b.ids.New(tree.BigInt).ID)}}}
	for i, seed := range first.columns {
		e := b.typed(seed.expr)
		if t := e.Type(); t.Kind == sqltype.Numeric {
			t.Precision = sqltype.MaxPrecision
			e = tree.CastTo(e, t)
		}
		field := tree.Field{Name: "f" + strconv.Itoa(i+1), Column: b.ids.New(e.Type())}
		first.columns[i].expr, c.previous.table.Fields = e, append(c.previous.table.Fields, field)
		c.previous.columns = append(c.previous.columns, column{seed.name, field.Column})
	}
	c.previous.columns = b.renamed(c.previous.columns, c.node.Ctename, c.node.Aliascolnames)
	views := len(b.uses)
	r := b.combine(s, first, b.query(s.Rarg, &scope{parent: outer, ctes: []cte{c}}, whole))
	union, ok := r.rel.(*tree.SetOp)
	if !ok || !c.previous.used {
		return r
	}
	if len(b.uses) > views {
		b.unsupported(c.node.Location, "a view in the recursive term of a query")
	}
	for i, field := range c.previous.table.Fields {
		if own, overall := field.Column.T, union.Columns[i].T; own.Kind != overall.Kind && !own.Kind.IsText() || own.Scale != overall.Scale {
			b.mistake(c.node.Location, refusal.DatatypeMismatch, "recursive query %q column %d has type %s in non-recursive term but type %s overall", c.node.Ctename, i+1, own, overall)
		}
	}
	union.Previous = c.previous.table
	return r
}
