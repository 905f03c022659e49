package yamlfile

type shape int

const (
	null shape = iota
	scalar
	list
	mapping
	reported // a problem already explains why there is no value
)

// node is YAML with its syntax gone: aliases are followed, merges applied, and keys are distinct.
type node struct {
	shape   shape
	line    int
	text    string
	items   []*node
	entries []entry
}

type entry struct {
	key  string
	line int
	node *node
}

// value is a node where it is used, with what a problem calls it.
type value struct {
	*node
	name string
	at   Position
}

func (v value) item(n *node) value {
	return value{n, "an item of " + v.name, Position{v.at.File, n.line}}
}

func (v value) entry(e entry) value {
	return value{e.node, `"` + e.key + `"`, Position{v.at.File, e.line}}
}
