// Package schema holds the JSON Schemas for editors. `go test ./schema -update` writes them from the Go types.
package schema

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/config"
	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

var update = flag.Bool("update", false, "write the schemas")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTheFilesAreCurrent(t *testing.T) {
	for file, schema := range map[string]yamlfile.Schema{"catalog.json": semantic.Schema(), "config.json": config.Schema()} {
		want := append(must(json.MarshalIndent(schema, "", "  ")), '\n')
		if *update {
			if err := os.WriteFile(file, want, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if !bytes.Equal(must(os.ReadFile(file)), want) {
			t.Errorf("%s is out of date: run `go test ./schema -update`", file)
		}
	}
}

// The keys that depend on a mode or a kind are decoded in a second step, where reflection cannot find them.
func TestTheConfigsSchemaHasEveryKey(t *testing.T) {
	schema := string(must(json.Marshal(config.Schema())))
	for _, file := range must(filepath.Glob("../internal/config/*.go")) {
		for _, tag := range regexp.MustCompile(`yaml:("\w+")`).FindAllSubmatch(must(os.ReadFile(file)), -1) {
			if !strings.Contains(schema, string(tag[1])+":") {
				t.Errorf("%s has the key %s: add its struct to config.Schema", file, tag[1])
			}
		}
	}
}

func validate(schema string, text []byte) error {
	instance := must(jsonschema.UnmarshalJSON(bytes.NewReader(must(yaml.YAMLToJSON(text)))))
	return jsonschema.NewCompiler().MustCompile(schema).Validate(instance)
}

func TestEveryExampleIsValid(t *testing.T) {
	schemas, seen := map[string]string{"catalog.yaml": "catalog.json", "sutura.yaml": "config.json"}, map[string]bool{}
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != ".." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if schema, ok := schemas[filepath.Base(path)]; ok {
			seen[schema] = true
			if err := validate(schema, must(os.ReadFile(path))); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
		return err
	})
	if err != nil || len(seen) != len(schemas) {
		t.Errorf("found examples of %v, and %v", seen, err)
	}
}

func TestMistakesAreInvalid(t *testing.T) {
	for text, schema := range map[string]string{
		"views: {v: {metrics: {m: {exp: count(*)}}}}":    "catalog.json",
		"views: {v: {metrics: {m: {hidden: perhaps}}}}":  "catalog.json",
		"knowledge: {caveats: {text: a}}":                "catalog.json",
		"sources: {s: {identity: {acknowledged: Open}}}": "config.json",
		"auth: [direct]": "config.json",
	} {
		if validate(schema, []byte(text)) == nil {
			t.Errorf("%s accepts %s", schema, text)
		}
	}
}
