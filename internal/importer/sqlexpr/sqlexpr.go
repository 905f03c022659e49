// Package sqlexpr restates another tool's SQL expression as a catalog's. The text is untrusted: it is
// read with PostgreSQL's grammar, and only its references change. Every error is an importer.Unfit.
package sqlexpr

import (
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// Expr is an expression of a catalog.
type Expr struct {
	SQL        string
	Kind       sqltype.Kind // Unknown unless it is plain from the text
	Fraction   bool         // it is certainly not an integer
	Divides    bool
	CountsRows bool // it has an aggregate that reads no column, such as count(*)
	Atom       bool // it needs no parentheses
	// Model is set if the expression is only a column of it.
	Model  *importer.Model
	Column importer.Column
}

// Operand is the expression as a part of another.
func (e Expr) Operand() string {
	if e.Atom {
		return e.SQL
	}
	return "(" + e.SQL + ")"
}

// Policy is the zero_denominator of a metric that is this expression. Dividing by zero is an error in SQL.
func (e Expr) Policy() importer.ZeroDenominator {
	if e.Divides {
		return importer.Fails
	}
	return ""
}

// Column reads a column of the model's table, and declares it.
func Column(model *importer.Model, table *importer.Table, name string) (Expr, error) {
	column, err := table.Column(name)
	if err != nil {
		return Expr{}, err
	}
	model.Declare(column)
	kind := column.Type.Kind
	return Expr{SQL: importer.Reference(model.Name, column.Name), Kind: kind, Fraction: isFraction(kind), Atom: true, Model: model, Column: column}, nil
}

func isFraction(kind sqltype.Kind) bool { return kind.IsNumber() && !kind.IsInteger() }

// Aggregate is a call, such as sum(x), over the rows that pass all the filters.
func Aggregate(call string, arg Expr, filters []Expr) Expr {
	e := Expr{SQL: call, Fraction: arg.Fraction, Divides: arg.Divides, Atom: true}
	conditions := make([]string, len(filters))
	for i, filter := range filters {
		conditions[i], e.Divides = filter.Operand(), e.Divides || filter.Divides
	}
	if len(filters) == 1 {
		conditions[0] = filters[0].SQL
	}
	if len(filters) > 0 {
		e.SQL += " filter (where " + strings.Join(conditions, " and ") + ")"
	}
	return e
}
