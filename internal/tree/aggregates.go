package tree

import (
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// AggFunc is the closed set of aggregates. Averages and ratios are built from these.
type AggFunc uint8

// The aggregates. The planner must say how each one merges.
const (
	Count AggFunc = iota
	Sum
	Min
	Max
	// These need all of a group's values in one place, so only the combiner computes them.
	List       // an array, NULLs included
	Variance   // of the population, of doubles
	Percentile // continuous, of doubles
	Quantile   // discrete
)

// Merges reports whether the aggregate of some rows follows from the aggregates of their parts.
func (f AggFunc) Merges() bool {
	switch f {
	case Count, Sum, Min, Max:
		return true
	case List, Variance, Percentile, Quantile:
	}
	return false
}

// Agg is a call of an aggregate.
type Agg struct {
	Func     AggFunc
	Distinct bool
	Arg      Expr // nil for count(*)
	Filter   Expr // may be nil

	Order      []SortKey // of List
	Fraction   Expr      // of Percentile and Quantile: a constant
	Descending bool      // the fraction counts from the top
}

// AggDef gives an aggregate a column.
type AggDef struct {
	Column Column
	Agg
}

// Type is the type that PostgreSQL gives the aggregate.
func (a Agg) Type() sqltype.Type {
	switch a.Func {
	case Count:
		return BigInt
	case Sum:
		t := a.Arg.Type()
		if t.Kind == sqltype.Int2 || t.Kind == sqltype.Int4 {
			return BigInt
		}
		if !t.Kind.IsFloat() {
			return sqltype.Decimal(sqltype.MaxPrecision, t.Scale)
		}
	case List:
		return sqltype.ArrayOf(a.Arg.Type())
	case Min, Max, Variance, Percentile, Quantile:
	}
	return a.Arg.Type()
}

// Input is what the aggregate reads from each row: NULL outside its filter, or nil if it counts all rows.
func (a Agg) Input() Expr {
	if a.Arg == nil && a.Filter != nil {
		return When(a.Filter, Bool(true))
	}
	return When(a.Filter, a.Arg)
}

// Collect returns the column of aggs that computes agg, adding one if there is none.
func Collect(aggs *[]AggDef, ids *IDs, agg Agg) Column {
	for _, known := range *aggs {
		if known.Equal(agg) {
			return known.Column
		}
	}
	column := ids.New(agg.Type())
	*aggs = append(*aggs, AggDef{Column: column, Agg: agg})
	return column
}

// Equal reports whether both compute the same.
func (a Agg) Equal(b Agg) bool {
	return a.Func == b.Func && a.Distinct == b.Distinct && Equal(a.Arg, b.Arg) && Equal(a.Filter, b.Filter) &&
		slices.EqualFunc(a.Order, b.Order, sameKey) && Equal(a.Fraction, b.Fraction) && a.Descending == b.Descending
}
