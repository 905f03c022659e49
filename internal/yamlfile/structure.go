package yamlfile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/nearest"
)

// Rest, as an untagged field, takes the keys that no other field does, to be decoded once their
// type is known. It is usable only if its struct was decoded.
type Rest struct {
	decoder decoder
	value   value
	taken   []string
}

// Decode fills the struct that into points at. Its problems join those of the file.
func (r Rest) Decode(into any) {
	r.decoder.structure(r.value, reflect.ValueOf(into).Elem(), r.taken)
}

// Find returns the position of one of the keys, or of their mapping when it is not there.
func (r Rest) Find(key string) Position {
	for _, e := range r.value.entries {
		if e.key == key {
			return r.value.entry(e).at
		}
	}
	return r.value.at
}

// fields are the parts of one struct that keys can fill.
type fields struct {
	keys   []string
	values []reflect.Value
	rest   *Rest
}

func (f *fields) collect(structure reflect.Value) {
	for field, value := range structure.Fields() {
		switch key := field.Tag.Get("yaml"); {
		case key != "":
			f.keys, f.values = append(f.keys, key), append(f.values, value)
		case field.Type == reflect.TypeFor[Rest]():
			f.rest = value.Addr().Interface().(*Rest)
		case field.Anonymous && value.Kind() == reflect.Struct:
			f.collect(value)
		}
	}
}

// structure takes the keys that an enclosing struct has, to name them in a fix.
func (d decoder) structure(v value, into reflect.Value, taken []string) bool {
	placeMissing(into, v.at)
	if !d.expect(v, mapping) {
		return false
	}
	var f fields
	f.collect(into)
	var others []entry
	for _, e := range v.entries {
		if i := slices.Index(f.keys, e.key); i >= 0 {
			d.decode(v.entry(e), f.values[i])
		} else {
			others = append(others, e)
		}
	}
	known := slices.Concat(taken, f.keys)
	if f.rest != nil {
		*f.rest = Rest{d, value{&node{shape: mapping, entries: others}, v.name, v.at}, known}
		return true
	}
	for _, e := range others {
		d.problems.Add(v.entry(e).at, fmt.Sprintf("unknown key %q", e.key), unknownKeyFix(e.key, known))
	}
	return true
}

func unknownKeyFix(key string, known []string) string {
	if len(known) == 0 {
		return "Remove it."
	}
	return fmt.Sprintf("Remove it, or rename it: the nearest key is %q. The keys here are %s.",
		nearest.Names(key, known, 1)[0], strings.Join(known, ", "))
}

// placeMissing gives every At below a struct the place where its key would go.
func placeMissing(into reflect.Value, at Position) {
	if into.Kind() != reflect.Struct {
		return
	}
	var f fields
	f.collect(into)
	for _, field := range f.values {
		if wrapped, ok := field.Addr().Interface().(interface{ place(Position) }); ok {
			wrapped.place(at)
		} else {
			placeMissing(field, at)
		}
	}
}
