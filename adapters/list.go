package adapters

import (
	"context"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
)

// Lister is a source that can tell what it holds, so that a catalog can be drafted from it.
type Lister interface {
	// List names the tables and views that the identity may read, in a stable order.
	List(ctx context.Context, as identity.Verification, within Bounds) ([]Table, error)
	// Fit is Describe, but where the source leaves a type open it reads the rows, and gives one that holds them all.
	Fit(ctx context.Context, as identity.Verification, table []string, within Bounds) ([]Column, error)
}

// Table is what a source says of a table, beside its columns.
type Table struct {
	Name           []string
	Comment        string
	ColumnComments map[string]string
	Key            []string // empty if it has no primary key
	ForeignKeys    []ForeignKey
}

// ForeignKey points at columns that are unique in their table, though not always its primary key.
type ForeignKey struct {
	Columns   []string
	To        []string
	ToColumns []string
}
