package semantic

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// fromItem is a bound item of FROM, with the tables that it lets a name be qualified by.
type fromItem struct {
	relation
	tables []table
}

func (b *binder) from(nodes []*pg.Node, outer *scope) (relation, *scope) {
	all := fromItem{relation: relation{rel: tree.OneRow()}}
	for i, node := range nodes {
		item := b.fromItem(node, outer)
		if i > 0 {
			item = b.pair(all, item)
		}
		all = item
	}
	return all.relation, all.scope(outer)
}

func (f fromItem) scope(outer *scope) *scope {
	return &scope{parent: outer, tables: f.tables, columns: f.columns}
}

func (b *binder) fromItem(node *pg.Node, outer *scope) fromItem {
	b.spend(selectCost)
	if b.err != nil {
		return fromItem{relation: relation{rel: tree.OneRow()}}
	}
	switch n := node.Node.(type) {
	case *pg.Node_RangeVar:
		return b.namedItem(n.RangeVar, outer)
	case *pg.Node_RangeSubselect:
		if n.RangeSubselect.Lateral {
			b.unsupported(nowhere, "LATERAL")
		}
		return b.aliased(b.subselect(n.RangeSubselect.Subquery, outer), table{}, n.RangeSubselect.Alias)
	case *pg.Node_RangeFunction:
		return b.series(n.RangeFunction, outer)
	case *pg.Node_JoinExpr:
		return b.join(n.JoinExpr, outer)
	}
	b.unsupportedNode(node)
	return b.fromItem(node, outer)
}

func (b *binder) subselect(node *pg.Node, outer *scope) relation {
	r := b.query(node.GetSelectStmt(), outer, nested)
	b.settle(&r)
	return r
}

func (b *binder) namedItem(ref *pg.RangeVar, outer *scope) fromItem {
	if found, ok := outer.findCTE(ref.Relname); ok && ref.Schemaname == "" {
		r := b.subselect(found.node.Ctequery, found.scope)
		r.columns = b.renamed(r.columns, ref.Relname, found.node.Aliascolnames)
		return b.aliased(r, table{name: ref.Relname}, ref.Alias)
	}
	return b.aliased(b.viewNamed(ref), table{name: ref.Relname, schema: schema}, ref.Alias)
}

func (b *binder) aliased(r relation, t table, alias *pg.Alias) fromItem {
	if alias != nil {
		t = table{name: alias.Aliasname}
		r.columns = b.renamed(r.columns, alias.Aliasname, alias.Colnames)
	}
	t.columns = r.columns
	return fromItem{r, []table{t}}
}

func (b *binder) renamed(columns []column, owner string, names []*pg.Node) []column {
	if len(names) > len(columns) {
		b.mistake(nowhere, refusal.InvalidColumnReference, "table %q has %d columns available but %d columns specified", owner, len(columns), len(names))
		return columns
	}
	columns = slices.Clone(columns)
	for i, name := range namesOf(names) {
		columns[i].name = name
	}
	return columns
}

// pair is the cross join of two items.
func (b *binder) pair(left, right fromItem) fromItem {
	for _, t := range right.tables {
		if t.name != "" && slices.ContainsFunc(left.tables, func(other table) bool { return other.name == t.name }) {
			b.mistake(nowhere, refusal.DuplicateAlias, "table name %q specified more than once", t.name)
		}
	}
	rows := left.rows
	if rows == nil {
		rows = right.rows
	} else if right.rows != nil {
		b.fail(nowhere, refusal.New(refusal.JoinRepeatsRows, "two views cannot be joined before they are grouped").
			WithHint("Group at least one of them in a subquery, and join that."))
	}
	return fromItem{
		relation: relation{
			rel:     &tree.Join{Kind: tree.InnerJoin, Left: left.rel, Right: right.rel},
			columns: slices.Concat(left.columns, right.columns), rows: rows, cut: left.cut || right.cut,
		},
		tables: slices.Concat(left.tables, right.tables),
	}
}

func (b *binder) join(j *pg.JoinExpr, outer *scope) fromItem {
	left, right := b.fromItem(j.Larg, outer), b.fromItem(j.Rarg, outer)
	both := b.pair(left, right)
	join := &tree.Join{Kind: tree.InnerJoin, Left: left.rel, Right: right.rel}
	switch j.Jointype {
	case pg.JoinType_JOIN_LEFT:
		join.Kind = tree.LeftJoin
	case pg.JoinType_JOIN_RIGHT:
		join.Kind, join.Left, join.Right = tree.LeftJoin, right.rel, left.rel
	case pg.JoinType_JOIN_FULL:
		join.Kind = tree.FullJoin
	default:
	}
	join.On, both.rel = b.rowCondition(j.Quals, both.scope(outer).plain("JOIN conditions")), join
	if shared := sharedNames(j, left, right); len(shared) > 0 {
		both.columns, join.On = b.using(shared, j.Jointype, left.columns, right.columns)
		b.settle(&both.relation)
	}
	if j.JoinUsingAlias != nil {
		b.unsupported(nowhere, "an alias of USING")
	}
	if j.Alias != nil {
		return b.aliased(both.relation, table{}, j.Alias)
	}
	return both
}

func sharedNames(j *pg.JoinExpr, left, right fromItem) []string {
	names := namesOf(j.UsingClause)
	for _, c := range left.columns {
		if j.IsNatural && len(named(right.columns, c.name)) > 0 {
			names = append(names, c.name)
		}
	}
	return names
}

// using returns the columns of a join whose shared columns are merged, and its condition.
func (b *binder) using(shared []string, kind pg.JoinType, left, right []column) ([]column, tree.Expr) {
	var merged []column
	var on tree.Expr
	for _, name := range shared {
		l, r := b.sharedColumn(left, name, "left"), b.sharedColumn(right, name, "right")
		on = tree.All(on, b.compare(tree.Eq, l, r, nowhere))
		sides := b.unify("JOIN/USING", nowhere, l, r)
		switch kind {
		case pg.JoinType_JOIN_FULL:
			merged = append(merged, column{name, tree.Apply(tree.Coalesce, sides[0].Type(), sides...)})
		case pg.JoinType_JOIN_RIGHT:
			merged = append(merged, column{name, sides[1]})
		default:
			merged = append(merged, column{name, sides[0]})
		}
	}
	b.refuseMetric(on, "JOIN conditions")
	rest := slices.DeleteFunc(slices.Concat(left, right), func(c column) bool { return slices.Contains(shared, c.name) })
	return append(merged, rest...), on
}

func (b *binder) sharedColumn(columns []column, name, side string) tree.Expr {
	switch found := named(columns, name); len(found) {
	case 1:
		return found[0].expr
	case 0:
		return b.fail(nowhere, refusal.New(refusal.ColumnUnknown, "column %q specified in USING clause does not exist in %s table", name, side))
	}
	return b.mistake(nowhere, refusal.AmbiguousColumn, "common column name %q appears more than once in %s table", name, side)
}

var seriesSignatures = []signature{
	{args: kinds{sqltype.Int4, sqltype.Int4}},
	{args: kinds{sqltype.Int4, sqltype.Int4, sqltype.Int4}},
	{args: kinds{sqltype.Int8, sqltype.Int8}},
	{args: kinds{sqltype.Int8, sqltype.Int8, sqltype.Int8}},
	{args: kinds{sqltype.Timestamp, sqltype.Timestamp, sqltype.Interval}},
	{args: kinds{sqltype.Timestamptz, sqltype.Timestamptz, sqltype.Interval}},
}

// series binds generate_series, the one function that FROM can call.
func (b *binder) series(f *pg.RangeFunction, outer *scope) fromItem {
	const name = "generate_series"
	call := f.Functions[0].GetList().GetItems()[0].GetFuncCall()
	if builtinName(call.GetFuncname()) != name {
		b.fail(call.GetLocation(), refusal.New(refusal.FunctionNotAllowed, "only generate_series can be called in FROM"))
	} else if f.Ordinality || f.IsRowsfrom || f.Lateral {
		b.unsupported(call.Location, "WITH ORDINALITY, ROWS FROM or LATERAL")
	}
	args := b.exprs(call.GetArgs(), (&scope{parent: outer}).plain("functions in FROM"))
	_, args = b.resolveCall(functionCall(name, call.GetLocation()), seriesSignatures, args)
	if b.err != nil {
		return fromItem{relation: relation{rel: tree.OneRow()}}
	}
	r := b.stepping(args, call.Location)
	r.columns[0].name = name
	if f.Alias != nil {
		r.columns[0].name = f.Alias.Aliasname
	}
	b.settle(&r)
	return b.aliased(r, table{name: name}, f.Alias)
}

// stepping counts in bigints or on a wall clock: the session's for days, and UTC's for shorter steps.
func (b *binder) stepping(args []tree.Expr, at int32) relation {
	t := args[0].Type()
	args = append(args, tree.Int(sqltype.Int4, 1))[:3]
	step, ok := args[2].(*tree.Const)
	if !ok {
		b.unsupported(at, "a step of generate_series that is not a constant")
		step = tree.Null(args[2].Type())
	}
	if step.Value.Text == "0" || step.Value == noTime {
		b.mistake(nowhere, refusal.InvalidParameterValue, "step size cannot equal zero")
	}
	into, back := func(e tree.Expr) tree.Expr { return e }, func(e tree.Expr) tree.Expr { return b.convert(e, t) }
	switch {
	case t.Kind.IsInteger():
		into = func(e tree.Expr) tree.Expr { return b.convert(e, tree.BigInt) }
		args[2] = into(step)
	case t.Kind == sqltype.Timestamptz:
		zone := b.zoneOfSteps(step, at)
		into, back = func(e tree.Expr) tree.Expr { return toLocal(e, zone) }, func(e tree.Expr) tree.Expr { return toInstant(e, zone) }
	}
	start := into(args[0])
	series := &tree.Series{Column: b.ids.New(start.Type()), Start: start, Stop: into(args[1]), Step: args[2]}
	return relation{rel: series, columns: []column{{expr: back(series.Column)}}}
}
