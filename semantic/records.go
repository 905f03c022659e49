package semantic

import (
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// recordOp holds a whole row. It lasts only until a field is picked from it, and so is never computed.
var recordOp = tree.Placeholder("record")

func isRecord(e tree.Expr) bool {
	_, ok := tree.As(e, recordOp)
	return ok
}

func (b *binder) record(fields []column) tree.Expr {
	record := tree.Apply(recordOp, text, tree.Map(fields, func(c column) tree.Expr { return c.expr })...)
	b.records[record] = fields
	return record
}

func (b *binder) wholeRow(table []string, at int32, p place) tree.Expr {
	columns, ok := p.findTable(table)
	if !ok {
		return b.unknownTable(at, table)
	}
	row := b.record(columns)
	b.refuseMetric(row, "a whole row")
	return row
}

func (b *binder) field(row tree.Expr, name string, at int32) tree.Expr {
	record, ok := tree.As(row, recordOp)
	if !ok {
		return b.mistake(at, refusal.WrongObjectType, "column notation .%s applied to type %s, which is not a composite type", name, row.Type())
	}
	if found := named(b.records[record], name); len(found) == 1 {
		return found[0].expr
	}
	return b.unknownColumn(at, []string{name}, b.records[record])
}
