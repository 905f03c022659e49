package yamlfile

import (
	"reflect"
	"slices"
)

// Documents decodes each document of another program's file, which may be JSON. A null, or an empty
// list or mapping, counts as left out. The error is a Problems.
func Documents[T any](name string, data []byte) ([]T, error) {
	d := decoder{problems: &Problems{}}
	documents, _ := split(name, data, d.problems)
	decoded := make([]T, len(documents))
	for i, document := range documents {
		root := resolve(name, document.Body, d.problems)
		root.dropEmpty()
		decodeInto(d, value{root, "the file", Position{name, root.line}}, &decoded[i])
	}
	return decoded, d.problems.Err()
}

// dropEmpty reports whether the node is then empty itself.
func (n *node) dropEmpty() bool {
	n.items = slices.DeleteFunc(n.items, (*node).dropEmpty)
	n.entries = slices.DeleteFunc(n.entries, func(e entry) bool { return e.node.dropEmpty() })
	return n.shape != scalar && len(n.items)+len(n.entries) == 0
}

// Keys lists the keys that no other field took.
func (r Rest) Keys() (keys []string) {
	if r.value.node != nil {
		for _, e := range r.value.entries {
			keys = append(keys, e.key)
		}
	}
	return keys
}

// Either is a mapping, or a short form of it: one text, or a list of them.
type Either[T any] struct {
	Short []string
	Full  *T
}

// Or returns the mapping, or what expand makes of the first text. It is nil if there is neither.
func (e Either[T]) Or(expand func(text string) T) *T {
	if len(e.Short) > 0 {
		return new(expand(e.Short[0]))
	}
	return e.Full
}

func (e *Either[T]) decode(d decoder, v value) bool {
	if v.shape == mapping {
		return decodeInto(d, v, &e.Full)
	}
	return decodeInto(d, v, (*OneOrMore[string])(&e.Short))
}

func (*Either[T]) describe(d Describer) Schema {
	return Schema{"anyOf": []Schema{d.describe(reflect.TypeFor[OneOrMore[string]]()), d.describe(reflect.TypeFor[T]())}}
}
