package config

import (
	"os"
	"path/filepath"

	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

// Outline finds, in a config that has problems, enough to look for those of its catalog too.
func Outline(path string) (catalog string, sources []string, ok bool) {
	c := &checker{folder: filepath.Dir(path)}
	var keys fileKeys
	yamlfile.LoadExpanded(path, os.LookupEnv, &keys, &c.problems)
	for _, source := range keys.Sources.Value {
		sources = append(sources, source.Name)
	}
	catalog = c.existingPath("catalog", keys.Catalog, "")
	return catalog, sources, catalog != "" && len(sources) > 0
}
