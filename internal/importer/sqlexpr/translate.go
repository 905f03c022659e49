package sqlexpr

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
)

// Language is how a format writes its expressions.
type Language struct {
	// Template matches what the tool fills in before it sends the SQL. Each match counts as one name. May be nil.
	Template *regexp.Regexp
	// TrueDivision says that 5 / 2 is 2.5. Without it that is up to the warehouse, and so is not carried.
	TrueDivision bool
}

// Resolver says what a dotted name stands for.
type Resolver func(names []string) (Expr, error)

// maxBytes bounds definitions that are put into each other, which can double in size at each step.
const maxBytes = 1 << 16

type translation struct {
	Language
	text      string
	root      *pg.Node
	templates map[string]string // by the name that stands in for each
	resolved  map[int32]reference
	widened   map[int32]bool // the divisions whose left side must become a fraction
	divides   bool
}

// reference is a dotted name, and what it stands for.
type reference struct {
	Expr
	tokens int
}

// Translate replaces each reference in an expression.
func (l Language) Translate(sql string, resolve Resolver) (Expr, error) {
	t, err := l.read(sql, resolve)
	if err != nil {
		return Expr{}, err
	}
	if ref := t.root.GetColumnRef(); ref != nil {
		return t.resolved[ref.Location].Expr, nil
	}
	if err := walk(t.root, t.division); err != nil {
		return Expr{}, err
	}
	text, err := t.splice()
	atom := t.root.GetFuncCall() != nil || t.root.GetCoalesceExpr() != nil || t.root.GetCaseExpr() != nil
	return Expr{SQL: text, Kind: t.kind(t.root), Fraction: t.isFraction(t.root), Divides: t.divides, CountsRows: countsRows(t.root), Atom: atom}, err
}

// Equalities reads a join's condition: references that are equal in pairs, with AND between the pairs.
func (l Language) Equalities(sql string, resolve Resolver) (pairs [][2]Expr, _ error) {
	t, err := l.read(sql, resolve)
	if err != nil {
		return nil, err
	}
	conditions := []*pg.Node{t.root}
	if and := t.root.GetBoolExpr(); and.GetBoolop() == pg.BoolExprType_AND_EXPR {
		conditions = and.Args
	}
	for _, condition := range conditions {
		left, right := condition.GetAExpr().GetLexpr().GetColumnRef(), condition.GetAExpr().GetRexpr().GetColumnRef()
		if operator(condition) != "=" || left == nil || right == nil {
			return nil, importer.Unfitf("its condition is more than equal columns")
		}
		pairs = append(pairs, [2]Expr{t.resolved[left.Location].Expr, t.resolved[right.Location].Expr})
	}
	return pairs, nil
}

func (l Language) read(sql string, resolve Resolver) (*translation, error) {
	t := &translation{Language: l, templates: map[string]string{}, resolved: map[int32]reference{}, widened: map[int32]bool{}}
	t.text = selectPrefix + t.withStandIns(sql)
	root, from, err := parseSelect(t.text)
	if err != nil {
		return nil, err
	}
	if len(from) > 0 {
		return nil, errNotOneExpression
	}
	t.root = root
	if err := walk(root, func(node *pg.Node) error { return t.resolve(node, resolve) }); err != nil {
		return nil, err
	}
	if len(t.templates) > 0 {
		return nil, importer.Unfitf("it has a template inside a string, a comment or a function's name")
	}
	return t, nil
}

func (t *translation) withStandIns(sql string) string {
	if t.Template == nil {
		return sql
	}
	return t.Template.ReplaceAllStringFunc(sql, func(match string) string {
		name := fmt.Sprintf("{%d}", len(t.templates))
		t.templates[name] = match
		return importer.Identifier(name)
	})
}

func (t *translation) resolve(node *pg.Node, resolve Resolver) error {
	if node.GetSubLink() != nil || node.GetFuncCall().GetOver() != nil {
		return importer.Unfitf("it has a subquery or a window function")
	}
	ref := node.GetColumnRef()
	if ref == nil {
		return nil
	}
	names := namesOf(ref)
	if slices.Contains(names, "") {
		return errNotOneExpression
	}
	for i, name := range names {
		if template, ok := t.templates[name]; ok {
			names[i] = template
			delete(t.templates, name)
		}
	}
	e, err := resolve(names)
	t.resolved[ref.Location], t.divides = reference{e, 2*len(names) - 1}, t.divides || e.Divides
	return err
}

func (t *translation) division(node *pg.Node) error {
	if operator(node) != "/" {
		return nil
	}
	t.divides = true
	switch e := node.GetAExpr(); {
	case t.isFraction(e.Lexpr) || t.isFraction(e.Rexpr):
	case t.TrueDivision:
		t.widened[e.Location] = true
	default:
		return importer.Unfitf("it may divide two integers, which some warehouses truncate and others do not; multiply one by 1.0")
	}
	return nil
}

// splice writes the tokens again, on one line and without the comments.
func (t *translation) splice() (string, error) {
	scanned, err := pg.Scan(t.text)
	if err != nil {
		return "", importer.Unfitf("its SQL is not PostgreSQL's: %s", err)
	}
	tokens := slices.DeleteFunc(scanned.Tokens, func(token *pg.ScanToken) bool {
		return token.Token == pg.Token_SQL_COMMENT || token.Token == pg.Token_C_COMMENT || token.Token == pg.Token_ASCII_59
	})
	var out strings.Builder
	for i := 1; i < len(tokens) && out.Len() <= maxBytes; i++ {
		token := tokens[i]
		if i > 1 && tokens[i-1].End < token.Start {
			out.WriteByte(' ')
		}
		switch ref, isReference := t.resolved[token.Start]; {
		case isReference:
			out.WriteString(ref.Operand())
			i += ref.tokens - 1
		case t.widened[token.Start]:
			out.WriteString("* 1.0 /")
		default:
			out.WriteString(t.text[token.Start:token.End])
		}
	}
	if out.Len() > maxBytes {
		return "", importer.Unfitf("it is longer than %d bytes, with the definitions that it uses", maxBytes)
	}
	return out.String(), nil
}
