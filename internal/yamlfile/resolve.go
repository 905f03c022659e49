package yamlfile

import (
	"fmt"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

// maxAliased bounds the values that aliases add, since a few lines of them can stand for billions.
const maxAliased = 1_000_000

// resolver turns the parser's tree into nodes.
type resolver struct {
	file     string
	problems *Problems
	anchors  map[string]anchor
	written  int // values so far, as written
	aliased  int // values so far that aliases stand for
}

type anchor struct {
	node *node
	size int
}

func resolve(file string, body ast.Node, problems *Problems) *node {
	r := resolver{file: file, problems: problems, anchors: map[string]anchor{}}
	return r.node(body)
}

func (r *resolver) node(n ast.Node) *node {
	r.written++
	switch n := n.(type) {
	case *ast.MappingNode:
		return r.mapping(n)
	case *ast.SequenceNode:
		return r.list(n)
	case *ast.AnchorNode:
		return r.anchor(n)
	case *ast.AliasNode:
		return r.alias(n)
	case *ast.MappingKeyNode:
		return r.node(n.Value)
	case *ast.TagNode:
		if n.Start.Value == string(token.StringTag) {
			return r.node(n.Value)
		}
		return r.report(n, "YAML tags are not supported", "Put quotes around a value that starts with !.")
	case *ast.NullNode:
		return &node{shape: null, line: lineOf(n), text: n.Token.Value}
	case *ast.LiteralNode:
		return &node{shape: scalar, line: lineOf(n), text: n.Value.Value}
	default:
		return &node{shape: scalar, line: lineOf(n), text: n.GetToken().Value}
	}
}

func (r *resolver) report(n ast.Node, message, fix string) *node {
	r.problems.Add(Position{r.file, lineOf(n)}, message, fix)
	return &node{shape: reported, line: lineOf(n)}
}

func (r *resolver) list(n *ast.SequenceNode) *node {
	result := &node{shape: list, line: lineOf(n)}
	for _, item := range n.Values {
		result.items = append(result.items, r.node(item))
	}
	return result
}

// anchor names a node only once it is complete, so no node can contain itself.
func (r *resolver) anchor(n *ast.AnchorNode) *node {
	before := r.written + r.aliased
	named := r.node(n.Value)
	r.anchors[n.Name.GetToken().Value] = anchor{named, r.written + r.aliased - before}
	return named
}

func (r *resolver) alias(n *ast.AliasNode) *node {
	target, ok := r.anchors[n.Value.GetToken().Value]
	if !ok {
		return r.report(n, "this alias names no anchor that ends above it",
			"Define the anchor first, or put quotes around a value that starts with *.")
	}
	if r.aliased+target.size > maxAliased {
		return r.report(n, fmt.Sprintf("the file's aliases stand for more than %d values", maxAliased),
			"Use fewer aliases, or split the file.")
	}
	r.aliased += target.size
	return target.node
}

func (r *resolver) mapping(n *ast.MappingNode) *node {
	var all []entry
	own := map[string]int{} // the index in all of each key that is written here, which beats a merged one
	for _, pair := range n.Values {
		if pair.Key.IsMergeKey() {
			all = append(all, r.merged(pair.Value)...)
			continue
		}
		e, ok := r.entry(pair, n.IsFlowStyle)
		if !ok {
			continue
		}
		if first, repeated := own[e.key]; repeated {
			r.report(pair.Key, fmt.Sprintf("the key %q is already on line %d", e.key, all[first].line),
				"Remove or rename one of them.")
			continue
		}
		own[e.key] = len(all)
		all = append(all, e)
	}
	return &node{shape: mapping, line: lineOf(n), entries: winners(all, own)}
}

// winners keeps one entry for each key: the chosen one, or else the first.
func winners(all []entry, chosen map[string]int) []entry {
	var kept []entry
	for i, e := range all {
		if winner, ok := chosen[e.key]; !ok || winner == i {
			chosen[e.key] = i
			kept = append(kept, e)
		}
	}
	return kept
}

func (r *resolver) entry(pair *ast.MappingValueNode, inBraces bool) (entry, bool) {
	// Such a key is usually the tail of the value before it, which may be a secret.
	if inBraces && pair.Value.GetToken().Type == token.ImplicitNullType {
		r.report(pair.Key, "an entry inside { } has no value",
			"Put quotes around a value that holds a comma.")
		return entry{}, false
	}
	key := r.node(pair.Key)
	if key.shape != scalar && key.shape != null {
		r.report(pair.Key, "this key is not a name", "Write it as name: value.")
		return entry{}, false
	}
	return entry{key.text, lineOf(pair.Key), r.node(pair.Value)}, true
}

func (r *resolver) merged(n ast.Node) []entry {
	sources := []*node{r.node(n)}
	if sources[0].shape == list {
		sources = sources[0].items
	}
	var entries []entry
	for _, source := range sources {
		if source.shape != mapping && source.shape != reported {
			r.report(n, "only a mapping can be merged with <<", "Give it the alias of a mapping, or a list of them.")
		}
		entries = append(entries, source.entries...)
	}
	return entries
}
