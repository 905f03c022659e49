package yamlfile

import "reflect"

// At is a value with the position of its key, or of itself in a list. When the key is missing, it
// has the position of the mapping that lacks it.
type At[T any] struct {
	Value T
	Position
	written, set bool
}

// IsSet reports whether the file gave a usable value.
func (a At[T]) IsSet() bool { return a.set }

// IsMissing reports whether the key was left out. A value that is neither set nor missing has
// already been reported.
func (a At[T]) IsMissing() bool { return !a.written }

// Or returns the value, or else the fallback.
func (a At[T]) Or(fallback T) T {
	if a.set {
		return a.Value
	}
	return fallback
}

func (a *At[T]) decode(d decoder, v value) bool {
	a.Position, a.written, a.set = v.at, true, decodeInto(d, v, &a.Value)
	return a.set
}

func (a *At[T]) place(at Position) {
	a.Position = at
	placeMissing(reflect.ValueOf(&a.Value).Elem(), at)
}

// Map is a mapping whose keys the author chooses, in the order written. An entry whose value has the
// wrong shape is reported and left out.
type Map[T any] []Entry[T]

// Entry is one key of a Map.
type Entry[T any] struct {
	Name string
	Position
	Value T
}

func (m *Map[T]) decode(d decoder, v value) bool {
	if !d.expect(v, mapping) {
		return false
	}
	*m = make(Map[T], 0, len(v.entries))
	for _, e := range v.entries {
		child := v.entry(e)
		decoded := Entry[T]{Name: e.key, Position: child.at}
		if decodeInto(d, child, &decoded.Value) {
			*m = append(*m, decoded)
		}
	}
	return true
}

// OneOrMore is a list whose only item may be written without the brackets.
type OneOrMore[T any] []T

func (o *OneOrMore[T]) decode(d decoder, v value) bool {
	if v.shape == scalar {
		v.node = &node{shape: list, items: []*node{v.node}}
	}
	return decodeInto(d, v, (*[]T)(o))
}
