package importer

import (
	"fmt"
	"slices"
	"strings"
)

// Draft is a catalog in the making. Its fields are the catalog's keys, and an empty one is not written.
type Draft struct {
	Models        []*Model
	Relationships []*Relationship
	Views         []*View
	Glossary      []*Term
	Omitted       []Omission
}

// Model is a table of the source.
type Model struct {
	Name        string
	Description string
	Table       []string
	Key         []string
	Columns     []Column
}

// Relationship is a many-to-one step. ToColumns is the key of To.
type Relationship struct {
	From, To               string
	FromColumns, ToColumns []string
}

// View is a metric view.
type View struct {
	Name        string
	Description string
	Labels      []string
	Model       string
	Time        string
	Where       string
	Dimensions  []*Dimension
	Metrics     []*Metric
}

// Dimension is a column to group by. Its Expr and each PerModel must be right for every fact that can
// reach their columns, because one that does not load gives way to the others.
type Dimension struct {
	Name        string
	Description string
	Labels      []string
	Expr        string
	PerModel    []Reading
	Closed      bool // it is written without `filter: open`
}

// Reading is a dimension's expression for one fact model.
type Reading struct{ Model, Expr string }

// Metric is a certified number.
type Metric struct {
	Name            string
	Description     string
	Labels          []string
	Expr            string
	Model           string
	Hidden          bool
	ZeroDenominator ZeroDenominator
	Grains          []string
	Snapshot        string
	Cumulative      string
	Offset          string
}

// ZeroDenominator is what a division by zero gives.
type ZeroDenominator string

// The policies.
const (
	YieldsNull ZeroDenominator = "yields_null"
	Fails      ZeroDenominator = "fails"
)

// Term is an entry of the glossary.
type Term struct {
	Term       string
	Definition string
	About      []string // each VIEW or VIEW.COLUMN
}

// Omission is something that was not carried.
type Omission struct {
	What string // its kind and name, such as `metric revenue`
	Why  string
}

// String is one line, whatever the input held.
func (o Omission) String() string {
	line := strings.Join(strings.Fields(o.What+": "+o.Why), " ")
	return strings.Map(printable, line)
}

// Omit records that something is not carried.
func (d *Draft) Omit(what, why string, args ...any) {
	if omission := (Omission{what, fmt.Sprintf(why, args...)}); !slices.Contains(d.Omitted, omission) {
		d.Omitted = append(d.Omitted, omission)
	}
}
