package yamlfile

import (
	"encoding"
	"fmt"
	"reflect"
)

type decoder struct {
	problems  *Problems
	variables Variables // nil leaves ${NAME} as it is
}

// wrapper is one of this package's generic types, which decode themselves.
type wrapper interface {
	decode(d decoder, v value) bool
	describe(d Describer) Schema
}

// decode reports whether into now holds a value. A mapping or list does, even if some of its parts do not.
func (d decoder) decode(v value, into reflect.Value) bool {
	switch target := into.Addr().Interface().(type) {
	case wrapper:
		return target.decode(d, v)
	case encoding.TextUnmarshaler:
		return d.scalar(v, target.UnmarshalText)
	}
	switch into.Kind() {
	case reflect.Struct:
		return d.structure(v, into, nil)
	case reflect.Slice:
		return d.slice(v, into)
	case reflect.Pointer:
		return d.pointer(v, into)
	default:
		return d.scalar(v, func(text []byte) error { return setBasic(into, string(text)) })
	}
}

func decodeInto[T any](d decoder, v value, into *T) bool {
	return d.decode(v, reflect.ValueOf(into).Elem())
}

// slice leaves out the items that fail, so that nobody reports them again.
func (d decoder) slice(v value, into reflect.Value) bool {
	if !d.expect(v, list) {
		return false
	}
	into.Set(reflect.MakeSlice(into.Type(), 0, len(v.items)))
	for _, n := range v.items {
		if item := reflect.New(into.Type().Elem()).Elem(); d.decode(v.item(n), item) {
			into.Set(reflect.Append(into, item))
		}
	}
	return true
}

func (d decoder) pointer(v value, into reflect.Value) bool {
	if v.shape == null {
		into.SetZero()
		return true
	}
	target := reflect.New(into.Type().Elem())
	if !d.decode(v, target.Elem()) {
		return false
	}
	into.Set(target)
	return true
}

var shapes = map[shape]struct{ noun, fix string }{
	scalar:  {"a single value", `Write one value, in quotes if it holds ": " or starts with a bracket.`},
	list:    {"a list", "Write it as [a, b], or one item a line after a dash."},
	mapping: {"a mapping", "Write it as {key: value}, or one indented key: value a line."},
}

func (d decoder) expect(v value, want shape) bool {
	switch {
	case v.shape == want, v.shape == null && want != scalar:
		return true
	case v.shape == null:
		d.problems.Add(v.at, v.name+" has no value",
			"Give it one, or remove it. Put quotes around null, or a value that starts with # or &.")
	case v.shape != reported:
		d.problems.Add(v.at, fmt.Sprintf("%s must be %s, not %s", v.name, shapes[want].noun, shapes[v.shape].noun),
			shapes[want].fix)
	}
	return false
}
