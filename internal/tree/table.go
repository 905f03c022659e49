package tree

import "github.com/sutura-proxy/sutura-proxy/internal/sqltype"

// Table reads a source's table or, in the combiner, the rows that a leg returned.
type Table struct {
	Name   []string // one to three parts
	Fields []Field
}

// Field is a table's column, and the column of the plan that holds it.
type Field struct {
	Name   string
	Column Column
}

// Column names a value of a relation. IDs are unique within a statement, so names never collide.
type Column struct {
	ID int
	T  sqltype.Type
}
