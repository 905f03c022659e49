package importer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

// Files is the input of a provider that reads a project's files.
type Files struct {
	Path   string // a file, or a folder of them
	Schema string // if set, where the tables are, whatever the files say
}

// ReadFiles decodes the file, or the folder's YAML files but for hidden entries and those named in skip.
// A file with any problem is left out whole, since the part that failed may be a filter.
func ReadFiles[T any](files Files, draft *Draft, skip ...string) ([]T, error) {
	names, err := files.list(skip)
	if err != nil {
		return nil, err
	}
	var all []T
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		documents, err := yamlfile.Documents[T](name, data)
		if problems, failed := errors.AsType[yamlfile.Problems](err); failed {
			draft.Omit("file "+name, "%s", problems[0])
		} else {
			all = append(all, documents...)
		}
	}
	return all, nil
}

func (f Files) list(skip []string) (names []string, _ error) {
	if info, err := os.Stat(f.Path); err != nil || !info.IsDir() {
		return []string{f.Path}, err
	}
	err := fs.WalkDir(os.DirFS(f.Path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch extension := strings.ToLower(filepath.Ext(name)); {
		case err != nil || name == ".":
		case strings.HasPrefix(entry.Name(), ".") || slices.Contains(skip, entry.Name()):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case extension == ".yaml" || extension == ".yml":
			names = append(names, filepath.Join(f.Path, name))
		}
		return err
	})
	if err == nil && len(names) == 0 {
		err = fmt.Errorf("%s holds no .yml or .yaml file", f.Path)
	}
	return names, err
}

// Table finds a table that the files name, in the source's own database. Where the source lacks it in
// that schema but has it with none, as a folder of files does, the draft says so.
func (f Files) Table(ctx context.Context, source Source, draft *Draft, name []string) (*Table, error) {
	bare := name[len(name)-1:]
	if f.Schema != "" {
		return FindTable(ctx, source, []string{f.Schema, bare[0]})
	}
	name = name[max(len(name)-2, 0):]
	table, err := FindTable(ctx, source, name)
	if !IsUnfit(err) || len(name) == 1 {
		return table, err
	}
	table, bareErr := FindTable(ctx, source, bare)
	if bareErr != nil {
		return nil, err
	}
	draft.Omit("the schema of table "+strings.Join(name, "."), "the source has no such table, so its table %s is read in its place", bare[0])
	return table, nil
}

// IsUnfit reports whether err leaves out one definition, and does not end the import.
func IsUnfit(err error) bool {
	_, is := errors.AsType[Unfit](err)
	return is
}

// Understood fails on a key that was not read and is not among the harmless, since it may change a number.
func Understood(rest yamlfile.Rest, harmless ...string) error {
	for _, key := range rest.Keys() {
		if !slices.Contains(harmless, key) {
			return Unfitf("it has `%s`, which has no equivalent in a catalog", key)
		}
	}
	return nil
}
