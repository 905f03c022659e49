package tree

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

// Model is a table at a source, with all its declared columns. Their IDs belong to the catalog, and
// are read only inside a View.
type Model struct {
	Name   string
	Source string
	Table  *Table
	Key    []Field
}

// Statistics are a source's estimates for one table. The zero value knows nothing.
type Statistics struct {
	Rows     float64
	Distinct map[string]float64 // by column name
}

// View stands for the source rows of a metric view: those of each fact, one after the other.
// It is always below an Aggregate, with only Filter, Extend and Join between the two.
type View struct {
	Name  string
	Facts []Fact
}

// Fact is one model's rows, with the lookups that they reach.
type Fact struct {
	Model      *Model
	Lookups    []Lookup // a model comes after the one that it is reached from
	Where      Expr     // may be nil
	Dimensions []Def    // every fact of a view defines the same columns, in the same order
	Measures   []Measure
}

// Exprs lists the fact's expressions, which read its models' columns.
func (f Fact) Exprs() []Expr {
	var exprs []Expr
	Mapper{Expr: func(e Expr) Expr { exprs = append(exprs, e); return e }}.Fact(f)
	return exprs
}

// Lookup is a many-to-one step. A row without a match is kept, and reads NULLs.
type Lookup struct {
	From, To *Model
	On       Expr
}

// Measure is the column that one certified aggregate reads: Arg on the rows that pass Filter, and
// NULL on all others, another fact's included. Only an Agg of the same function may read it.
type Measure struct {
	Column Column
	Agg
}
