package yamlfile

import (
	"encoding"
	"reflect"
)

// Schema is a JSON Schema.
type Schema map[string]any

// Describer writes the schema of what Load accepts: the keys, and the shapes of their values. What a
// value means is checked after decoding, and is not in it.
type Describer struct {
	Expanded bool                   // any value may be a ${NAME}
	Rests    map[reflect.Type][]any // for a struct that has a Rest, every struct that this may be decoded into
}

// File describes a file that is decoded into a value like root.
func (d Describer) File(title string, root any) Schema {
	schema := d.describe(reflect.TypeOf(root))
	schema["$schema"], schema["title"] = "http://json-schema.org/draft-07/schema#", title
	return schema
}

func (d Describer) describe(t reflect.Type) Schema {
	switch target := reflect.New(t).Interface().(type) {
	case wrapper:
		return target.describe(d)
	case encoding.TextUnmarshaler:
		return anyScalar()
	}
	switch t.Kind() {
	case reflect.Struct:
		return d.structure(t)
	case reflect.Slice:
		return Schema{"type": []string{"array", "null"}, "items": d.describe(t.Elem())}
	case reflect.Pointer:
		return Schema{"anyOf": []Schema{d.describe(t.Elem()), {"type": "null"}}}
	case reflect.String:
		return anyScalar()
	case reflect.Bool:
		return d.basic("boolean")
	default:
		return d.basic("integer")
	}
}

// anyScalar allows what an editor takes for a number or a boolean, since Load keeps its text.
func anyScalar() Schema { return Schema{"type": []string{"string", "number", "boolean"}} }

func (d Describer) basic(name string) Schema {
	if d.Expanded {
		return Schema{"type": []string{name, "string"}}
	}
	return Schema{"type": name}
}

func (d Describer) structure(t reflect.Type) Schema {
	var f fields
	f.collect(reflect.New(t).Elem())
	for _, rest := range d.Rests[t] {
		f.collect(reflect.New(reflect.TypeOf(rest)).Elem())
	}
	properties := Schema{}
	for i, key := range f.keys {
		properties[key] = d.describe(f.values[i].Type())
	}
	return Schema{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
}

func (*At[T]) describe(d Describer) Schema { return d.describe(reflect.TypeFor[T]()) }

func (*Map[T]) describe(d Describer) Schema {
	return Schema{"type": []string{"object", "null"}, "additionalProperties": d.describe(reflect.TypeFor[T]())}
}

func (*OneOrMore[T]) describe(d Describer) Schema {
	return Schema{"anyOf": []Schema{d.describe(reflect.TypeFor[T]()), d.describe(reflect.TypeFor[[]T]())}}
}
