package semantic

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

var (
	comparisons = map[string]tree.Op{"=": tree.Eq, "<>": tree.Ne, "<": tree.Lt, "<=": tree.Le, ">": tree.Gt, ">=": tree.Ge}
	opposites   = map[tree.Op]tree.Op{tree.Eq: tree.Ne, tree.Ne: tree.Eq, tree.Lt: tree.Ge, tree.Ge: tree.Lt, tree.Gt: tree.Le, tree.Le: tree.Gt}
)

func (b *binder) operation(e *pg.A_Expr, p place) tree.Expr {
	name, at := builtinName(e.Name), e.Location
	switch {
	case e.Lexpr == nil:
		return b.prefix(name, b.expr(e.Rexpr, p), at)
	case e.Lexpr.GetRowExpr() != nil:
		return b.rowComparison(e, p)
	}
	left := b.exprOrArray(e.Lexpr, p)
	if e.Kind != pg.A_Expr_Kind_AEXPR_OP {
		left = b.single(left, at)
	}
	switch e.Kind {
	case pg.A_Expr_Kind_AEXPR_OP, pg.A_Expr_Kind_AEXPR_LIKE, pg.A_Expr_Kind_AEXPR_ILIKE, pg.A_Expr_Kind_AEXPR_SIMILAR:
		right := b.exprOrArray(e.Rexpr, p)
		if left.Type().Array || right.Type().Array {
			return b.arrayOperator(name, left, right, at)
		}
		if name == "/" && b.defining != nil {
			return b.defining.divide(b, left, right, p)
		}
		return b.infix(name, left, right, at)
	case pg.A_Expr_Kind_AEXPR_DISTINCT, pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		return negated(e.Kind == pg.A_Expr_Kind_AEXPR_DISTINCT, b.compare(tree.Same, left, b.expr(e.Rexpr, p), at))
	case pg.A_Expr_Kind_AEXPR_NULLIF:
		return b.nullIf(left, b.expr(e.Rexpr, p), at)
	case pg.A_Expr_Kind_AEXPR_IN:
		return negated(name == "<>", b.in(left, b.exprs(e.Rexpr.GetList().GetItems(), p), at))
	case pg.A_Expr_Kind_AEXPR_OP_ANY, pg.A_Expr_Kind_AEXPR_OP_ALL:
		return b.quantified(name, e.Kind == pg.A_Expr_Kind_AEXPR_OP_ALL, left, b.exprOrArray(e.Rexpr, p), at)
	case pg.A_Expr_Kind_AEXPR_BETWEEN, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN:
		ends := b.exprs(e.Rexpr.GetList().GetItems(), p)
		return negated(e.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN, b.between(left, ends[0], ends[1], at))
	case pg.A_Expr_Kind_AEXPR_BETWEEN_SYM, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM:
		ends := b.exprs(e.Rexpr.GetList().GetItems(), p)
		either := tree.Test(tree.Or, b.between(left, ends[0], ends[1], at), b.between(left, ends[1], ends[0], at))
		return negated(e.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM, either)
	default:
		return b.unsupported(at, "this operator")
	}
}

func (b *binder) infix(name string, left, right tree.Expr, at int32) tree.Expr {
	if op, ok := comparisons[name]; ok {
		return b.compare(op, left, right, at)
	}
	l, r := left.Type().Kind, right.Type().Kind
	isText := func(k sqltype.Kind) bool { return k.IsText() || k == sqltype.Unknown }
	if name == "||" && (isText(l) || isText(r)) {
		return tree.Apply(tree.Concat, text, b.convert(left, text), b.convert(right, text))
	}
	if kind, clash := commonKind([]tree.Expr{left, right}); kind.IsNumber() && clash == sqltype.Unknown {
		if op, ok := arithmeticOps[name]; ok && (op != tree.Mod || !kind.IsFloat()) {
			return b.arithmetic(op, left, right)
		}
	}
	if operators[name] == nil && arithmeticOps[name] == (tree.Op{}) && name != "||" {
		return b.fail(at, refusal.New(refusal.FunctionNotAllowed, "operator %s is not allowed", name))
	}
	return b.apply(callee{name, at, true}, operators[name], []tree.Expr{left, right})
}

func (b *binder) prefix(name string, arg tree.Expr, at int32) tree.Expr {
	kind := arg.Type().Kind
	switch {
	case name == "+" && kind.IsNumber():
		return arg
	case name == "-" && (kind.IsNumber() || kind == sqltype.Interval):
		return tree.Apply(tree.Neg, arg.Type(), arg)
	}
	return b.noSuchCall(callee{name, at, true}, []tree.Expr{arg})
}

// operandKind is the kind in which an operator meets its operands. A real with any other number is a double.
func operandKind(exprs []tree.Expr) (common, clash sqltype.Kind) {
	common, clash = commonKind(exprs)
	mixed := slices.ContainsFunc(exprs, func(e tree.Expr) bool { return e.Type().Kind != common && e.Type().Kind != sqltype.Unknown })
	if common == sqltype.Float4 && mixed {
		common = sqltype.Float8
	}
	return common, clash
}

// meet converts operands to a kind, but leaves integers and text as they are, where indexes can find them.
func (b *binder) meet(exprs []tree.Expr, kind sqltype.Kind) []tree.Expr {
	return tree.Map(exprs, func(e tree.Expr) tree.Expr {
		if constant, ok := e.(*tree.Const); ok && constant.Type().Face != sqltype.Plain {
			return b.convert(e, sqltype.Of(kind))
		}
		if own := e.Type().Kind; own.IsInteger() && kind.IsInteger() || own.IsText() && kind.IsText() {
			return e
		}
		return b.convert(e, sqltype.Of(kind))
	})
}

func (b *binder) comparable(op tree.Op, at int32, operands ...tree.Expr) []tree.Expr {
	kind, clash := operandKind(operands)
	if clash != sqltype.Unknown {
		b.noSuchCall(callee{op.String(), at, true}, operands)
	}
	if kind == sqltype.Varchar {
		kind = sqltype.Text // which has the operators, and so is what a parameter becomes
	}
	return b.meet(operands, kind)
}

func (b *binder) compare(op tree.Op, left, right tree.Expr, at int32) tree.Expr {
	return tree.Test(op, b.comparable(op, at, left, right)...)
}

func (b *binder) between(e, low, high tree.Expr, at int32) tree.Expr {
	return tree.Test(tree.And, b.compare(tree.Ge, e, low, at), b.compare(tree.Le, e, high, at))
}

func (b *binder) nullIf(value, other tree.Expr, at int32) tree.Expr {
	sides := b.comparable(tree.Eq, at, value, other)
	result := sides[0]
	// PostgreSQL compares these across types, so the value keeps its own.
	if own := value.Type().Kind; own.IsTime() || own.IsFloat() {
		result = value
	} else if own == sqltype.Varchar {
		result = b.convert(value, text)
	}
	return tree.Apply(tree.Case, result.Type(), tree.Test(tree.Eq, sides...), tree.Null(result.Type()), result)
}

func (b *binder) in(e tree.Expr, list []tree.Expr, at int32) tree.Expr {
	all := append([]tree.Expr{e}, list...)
	if kind, clash := commonKind(all); clash == sqltype.Unknown && len(list) > 1 {
		return tree.Test(tree.In, b.meet(all, kind)...)
	}
	return anyOf(tree.Map(list, func(item tree.Expr) tree.Expr { return b.compare(tree.Eq, e, item, at) }))
}

func anyOf(conds []tree.Expr) tree.Expr {
	switch len(conds) {
	case 0:
		return tree.Bool(false)
	case 1:
		return conds[0]
	}
	return tree.Test(tree.Or, conds...)
}

// quantified is "left op ANY (array)", or ALL.
func (b *binder) quantified(name string, all bool, left, array tree.Expr, at int32) tree.Expr {
	if array.Type().Kind == sqltype.Unknown {
		array = b.convert(array, sqltype.ArrayOf(itemTypeFor(left.Type())))
	}
	if !array.Type().Array {
		return b.mistake(at, refusal.WrongObjectType, "op ANY/ALL (array) requires array on right side")
	}
	items, known := b.knownItems(array, at)
	if !known {
		return b.quantifiedItems(name, all, left, array, at)
	}
	if name == "=" && !all || name == "<>" && all {
		return negated(all, b.in(left, items, at))
	}
	return negated(all, anyOf(tree.Map(items, func(item tree.Expr) tree.Expr {
		test := b.infix(name, left, item, at)
		if test.Type() != tree.Boolean {
			return b.mistake(at, refusal.WrongObjectType, "op ANY/ALL (array) requires operator to yield boolean")
		}
		return negated(all, test)
	})))
}

// rowComparison binds "(a, b) = (1, 2)" and "(a, b) IN ((1, 2), …)", and their opposites.
func (b *binder) rowComparison(e *pg.A_Expr, p place) tree.Expr {
	name, rows := builtinName(e.Name), []*pg.Node{e.Rexpr}
	if e.Kind == pg.A_Expr_Kind_AEXPR_IN {
		rows = e.Rexpr.GetList().GetItems()
	} else if e.Kind != pg.A_Expr_Kind_AEXPR_OP || name != "=" && name != "<>" {
		return b.unsupported(e.Location, "this comparison of rows")
	}
	left := b.exprs(e.Lexpr.GetRowExpr().Args, p)
	return negated(name == "<>", anyOf(tree.Map(rows, func(row *pg.Node) tree.Expr {
		return b.rowsEqual(left, b.exprs(row.GetRowExpr().GetArgs(), p), e.Location)
	})))
}

func (b *binder) rowsEqual(left, right []tree.Expr, at int32) (all tree.Expr) {
	if len(right) != len(left) || len(left) == 0 {
		return b.mistake(at, refusal.SyntaxError, "unequal number of entries in row expressions")
	}
	for i := range left {
		all = tree.All(all, b.compare(tree.Eq, left[i], right[i], at))
	}
	return all
}

// operators holds those that are neither comparisons nor arithmetic on numbers.
var operators = map[string][]signature{
	"+": {
		plain(tree.Add, date, sqltype.Date, sqltype.Int4),
		swapped(plain(tree.Add, date, sqltype.Date, sqltype.Int4)),
		shifted(tree.Add, sqltype.Date), swapped(shifted(tree.Add, sqltype.Date)),
		shifted(tree.Add, sqltype.Timestamp), swapped(shifted(tree.Add, sqltype.Timestamp)),
		shifted(tree.Add, sqltype.Timestamptz), swapped(shifted(tree.Add, sqltype.Timestamptz)),
		plain(tree.Add, interval, sqltype.Interval, sqltype.Interval),
	},
	"-": {
		plain(tree.Sub, date, sqltype.Date, sqltype.Int4),
		plain(tree.Sub, integer, sqltype.Date, sqltype.Date),
		shifted(tree.Sub, sqltype.Date), shifted(tree.Sub, sqltype.Timestamp), shifted(tree.Sub, sqltype.Timestamptz),
		plain(tree.Sub, interval, sqltype.Timestamp, sqltype.Timestamp),
		plain(tree.Sub, interval, sqltype.Timestamptz, sqltype.Timestamptz),
		plain(tree.Sub, interval, sqltype.Interval, sqltype.Interval),
	},
	"*": {
		plain(tree.Mul, interval, sqltype.Interval, sqltype.Float8),
		swapped(plain(tree.Mul, interval, sqltype.Interval, sqltype.Float8)),
	},
	"^":    ofFloats(tree.Power, 2),
	"~~":   {like(false, false)},
	"!~~":  {like(true, false)},
	"~~*":  {like(false, true)},
	"!~~*": {like(true, true)},
	"~":    {matches(false, "")},
	"!~":   {matches(true, "")},
	"~*":   {matches(false, "i")},
	"!~*":  {matches(true, "i")},
	"/":    {plain(tree.DivideInterval, interval, sqltype.Interval, sqltype.Float8)},
	"&":    bitwise(tree.BitAnd),
	"|":    bitwise(tree.BitOr),
	"#":    bitwise(tree.BitXor),
	"<<":   bitShifts(tree.ShiftLeft),
	">>":   bitShifts(tree.ShiftRight),
}

func like(negate, caseBlind bool) signature {
	return signature{args: kinds{sqltype.Text, sqltype.Text}, build: func(_ *binder, args []tree.Expr, _ int32) tree.Expr {
		if caseBlind {
			args = tree.Map(args, func(e tree.Expr) tree.Expr { return tree.Apply(tree.Lower, text, e) })
		}
		return negated(negate, tree.Test(tree.Like, args...))
	}}
}
