package importer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// Column is a model's column, with the type that the catalog declares.
type Column struct {
	Name string
	Type sqltype.Type
}

// Table is a table as the source has it.
type Table struct {
	Name    []string
	Columns []adapters.Column
}

// Unfit says why one definition cannot be carried. Any other error ends the import.
type Unfit struct{ Why string }

func (u Unfit) Error() string { return u.Why }

// Unfitf returns an Unfit.
func Unfitf(format string, args ...any) error { return Unfit{fmt.Sprintf(format, args...)} }

// FindTable asks the source for the first of the names that it has. Without any, the error is an Unfit.
func FindTable(ctx context.Context, source Source, names ...[]string) (*Table, error) {
	why := "it names no table"
	for _, name := range names {
		columns, err := source.Describe(ctx, name)
		if err == nil {
			return &Table{name, columns}, nil
		}
		if refusal.From(err).Name != refusal.SourceMismatch {
			return nil, fmt.Errorf("asking source %s for table %s: %w", source.Name(), strings.Join(name, "."), err)
		}
		why = err.Error()
	}
	return nil, Unfit{why}
}

// Column finds a column by its exact name or, failing that, in any letter case. The error is an Unfit.
func (t *Table) Column(name string) (Column, error) {
	i := slices.IndexFunc(t.Columns, func(c adapters.Column) bool { return c.Name == name })
	if i < 0 {
		i = slices.IndexFunc(t.Columns, func(c adapters.Column) bool { return strings.EqualFold(c.Name, name) })
	}
	if i < 0 {
		return Column{}, Unfitf("table %s has no column %q", strings.Join(t.Name, "."), name)
	}
	found := t.Columns[i]
	switch declared := found.Type; {
	case declared.Kind == sqltype.Unknown || declared.Kind == sqltype.Interval || declared.Face != sqltype.Plain:
		return Column{}, Unfitf("column %s has type %s, which a catalog cannot declare", found.Name, found.TypeName)
	case declared.Precision > sqltype.MaxPrecision:
		return Column{found.Name, sqltype.Decimal(declared.Precision, declared.Scale)}, nil
	default:
		return Column{found.Name, declared}, nil
	}
}

// Declare adds a column to the model, unless it has it.
func (m *Model) Declare(column Column) {
	if !slices.Contains(m.Columns, column) {
		m.Columns = append(m.Columns, column)
	}
}

// DeclareAny gives a model that no expression reads the one column that a catalog requires.
func (m *Model) DeclareAny(table *Table) {
	for _, candidate := range table.Columns {
		if column, err := table.Column(candidate.Name); err == nil && len(m.Columns) == 0 {
			m.Declare(column)
		}
	}
}
