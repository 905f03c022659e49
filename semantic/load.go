package semantic

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/nearest"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

// loader builds a Bundle. It reports each problem once and goes on, leaving out what depends on the
// broken entry, so that one run shows them all.
type loader struct {
	bundle   *Bundle
	sources  []string
	problems yamlfile.Problems
	models   map[string]*Model
	owners   map[int]*Model // by column ID
	reaches  map[*Model]*reach
	types    map[string]sqltype.Type
	facts    []string // one line for each thing that is defined, for the digest
}

// Load reads a catalog: a YAML file, or a folder of them. Its models must be on the named sources.
// The error lists every problem, as a yamlfile.Problems.
func Load(path string, sources []string) (*Bundle, error) {
	l := &loader{
		bundle: &Bundle{views: map[string]*view{}}, sources: sources,
		models: map[string]*Model{}, owners: map[int]*Model{}, reaches: map[*Model]*reach{}, types: map[string]sqltype.Type{},
	}
	l.bundle.now = l.bundle.ids.New(timestamptz)
	file, whole := readCatalog(path, &l.problems)
	if !whole {
		return nil, l.problems.Err()
	}
	for _, entry := range distinct(l, "model", file.Models) {
		l.model(entry)
	}
	for _, entry := range file.Relationships {
		l.relationship(entry)
	}
	for _, entry := range distinct(l, "view", file.Views) {
		l.view(entry)
	}
	l.knowledge(file)
	if len(file.Views) == 0 && len(l.problems) == 0 {
		l.problems.Add(yamlfile.Position{File: path}, "the catalog has no views", "define one under `views`, in a file that ends in .yaml")
	}
	if err := l.problems.Err(); err != nil {
		return nil, err
	}
	slices.Sort(l.facts)
	sum := sha256.Sum256([]byte(strings.Join(l.facts, "\n")))
	l.bundle.digest = "sha256:" + hex.EncodeToString(sum[:])
	return l.bundle, nil
}

// certify puts one definition under the digest.
func (l *loader) certify(words ...string) { l.facts = append(l.facts, fmt.Sprintf("%q", words)) }

func (l *loader) report(at yamlfile.Position, fix, format string, args ...any) {
	l.problems.Add(at, fmt.Sprintf(format, args...), fix)
}

// maxNameBytes is where PostgreSQL's grammar cuts a name.
const maxNameBytes = 63

// distinct returns the entries whose names are usable, and not taken by one before them.
func distinct[T any](l *loader, kind string, entries yamlfile.Map[T]) yamlfile.Map[T] {
	first := map[string]yamlfile.Position{}
	return slices.DeleteFunc(entries, func(entry yamlfile.Entry[T]) bool {
		if at, taken := first[entry.Name]; taken {
			l.report(entry.Position, "rename or remove one of them", "%s %q is also defined at %s", kind, entry.Name, at.Place())
			return true
		}
		first[entry.Name] = entry.Position
		if entry.Name == "" || len(entry.Name) > maxNameBytes || strings.ContainsRune(entry.Name, 0) {
			l.report(entry.Position, "use 1 to 63 bytes, with no NUL", "%s name %q cannot be written in SQL", kind, entry.Name)
			return true
		}
		return false
	})
}

// required reports a key that is missing.
func (l *loader) required(value word, key, owner, example string) bool {
	if value.IsMissing() {
		l.report(value.Position, fmt.Sprintf("add `%s: %s`", key, example), "%s has no %s", owner, key)
	}
	return value.IsSet()
}

// choose is the fix for a name that is not among the known ones.
func choose(given string, known []string) string {
	if len(known) == 0 {
		return "define it first"
	}
	return "use one that exists; the nearest are " + strings.Join(nearest.Names(given, known, hintedNames), ", ")
}

func (l *loader) audience(entry audienceEntry) audience {
	if !entry.IsSet() {
		return nil
	}
	if len(entry.Value) == 0 {
		l.report(entry.Position, "name at least one group, or remove the key to admit every caller", "the audience is empty")
	}
	return audience{slices.Sorted(slices.Values(entry.Value))}
}
