// Package yamlfile reads the YAML that people write into Go structs, and reports every problem at
// once with its file, line and fix.
//
// A field is found by its `yaml:"name"` tag, and an untagged embedded struct lends its fields. A field
// may be a string, bool, integer, encoding.TextUnmarshaler, struct, slice or pointer, or one of At, Map,
// OneOrMore and Rest. A string gets the text as written, so 007 and 2.50 keep their zeros. A null is
// an empty mapping or list, or a nil pointer; for anything else it is a problem.
//
// A value may be a secret, so no problem raised here quotes one.
package yamlfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
)

// Load decodes a file into the value that into points at. It returns false when the file could not
// be read as YAML at all; after any other problem, the rest is still decoded.
func Load(path string, into any, problems *Problems) bool {
	return LoadExpanded(path, nil, into, problems)
}

// LoadExpanded is Load with each ${NAME} in a value replaced. A replacement is never parsed as YAML.
func LoadExpanded(path string, variables Variables, into any, problems *Problems) bool {
	data, err := os.ReadFile(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		problems.Add(Position{File: path}, fmt.Sprintf("the file cannot be read: %v", failure.Err),
			"Check the path and the file's permissions.")
		return false
	}
	return decoder{problems, variables}.file(path, data, into)
}

// Decode is Load for text that is already in memory. Problems call it name.
func Decode(name string, data []byte, into any, problems *Problems) bool {
	return decoder{problems: problems}.file(name, data, into)
}

func (d decoder) file(name string, data []byte, into any) bool {
	root := parse(name, data, d.problems)
	if root == nil {
		return false
	}
	d.decode(value{root, "the file", Position{name, root.line}}, reflect.ValueOf(into).Elem())
	return true
}
