package semantic

import (
	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

// Bundle is a loaded catalog. It never changes, so any number of statements can share it.
type Bundle struct {
	views   map[string]*view
	models  []*Model
	anchors []Anchor
	digest  string
	ids     tree.IDs    // a statement's own columns come after the catalog's
	now     tree.Column // stands for now() in the catalog's expressions

	knowledge Knowledge
	labels    map[Topic][]string
	caveats   map[Topic][]Caveat
}

// Digest identifies the definitions. Layout and comments do not move it.
func (b *Bundle) Digest() string { return b.digest }

// Models lists the catalog's models, in the order written.
func (b *Bundle) Models() []*Model { return b.models }

// Model is a table that the catalog reads.
type Model struct {
	tree.Model
	Declared yamlfile.Position
	Columns  []yamlfile.Position // where each of Table.Fields is declared
	lookups  []relationship
}

// relationship is a many-to-one step out of a model.
type relationship struct {
	to *Model
	on tree.Expr
}

type view struct {
	name        string
	description string
	facts       []*reach // the view's own model first
	where       tree.Expr
	audience    audience
	dimensions  []*dimension
	time        *dimension // may be nil
	metrics     []*metric
	// metricsFirst says that the metrics were written, and so are listed, before the dimensions.
	metricsFirst bool
}

type dimension struct {
	name        string
	description string
	column      tree.Column
	exprs       map[*reach]tree.Expr // for each fact that reaches it
	open        bool                 // it takes any condition
	allowed     []pgvalue.Value
}

type metric struct {
	name        string
	description string
	expr        tree.Expr // over the columns of its parts
	parts       []*part
	hidden      bool
	audience    audience
	additive    bool
	own         spelling // the aggregate that also means the certified value; may be empty
}

// part is one aggregate of a metric, over the rows of one fact.
type part struct {
	tree.AggDef
	fact   rowSet
	grains grains
}
