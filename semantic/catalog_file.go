package semantic

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

type word = yamlfile.At[string]

// catalogFile is one file of a catalog, as it is written. docs/catalog.md describes each key.
type catalogFile struct {
	Models        yamlfile.Map[modelEntry]         `yaml:"models"`
	Relationships []yamlfile.At[relationshipEntry] `yaml:"relationships"`
	Views         yamlfile.Map[viewEntry]          `yaml:"views"`
	Knowledge     knowledgeEntry                   `yaml:"knowledge"`
}

type modelEntry struct {
	Description string                                  `yaml:"description"`
	Source      word                                    `yaml:"source"`
	Table       word                                    `yaml:"table"`
	Key         yamlfile.At[yamlfile.OneOrMore[string]] `yaml:"key"`
	Columns     yamlfile.Map[string]                    `yaml:"columns"`
}

type relationshipEntry struct {
	From yamlfile.OneOrMore[string] `yaml:"from"`
	To   yamlfile.OneOrMore[string] `yaml:"to"`
}

type audienceEntry = yamlfile.At[yamlfile.OneOrMore[string]]

type viewEntry struct {
	Description string                                    `yaml:"description"`
	Labels      wordsEntry                                `yaml:"labels"`
	Model       word                                      `yaml:"model"`
	Time        word                                      `yaml:"time"`
	Where       word                                      `yaml:"where"`
	Audience    audienceEntry                             `yaml:"audience"`
	Dimensions  yamlfile.At[yamlfile.Map[dimensionEntry]] `yaml:"dimensions"`
	Metrics     yamlfile.At[yamlfile.Map[metricEntry]]    `yaml:"metrics"`
}

type dimensionEntry struct {
	Description   string               `yaml:"description"`
	Labels        wordsEntry           `yaml:"labels"`
	Expr          word                 `yaml:"expr"`
	PerModel      yamlfile.Map[string] `yaml:"per_model"`
	Filter        word                 `yaml:"filter"`
	AllowedValues yamlfile.At[[]word]  `yaml:"allowed_values"`
}

type metricEntry struct {
	Description     string                                  `yaml:"description"`
	Labels          wordsEntry                              `yaml:"labels"`
	Expr            word                                    `yaml:"expr"`
	Model           word                                    `yaml:"model"`
	Hidden          bool                                    `yaml:"hidden"`
	Audience        audienceEntry                           `yaml:"audience"`
	ZeroDenominator word                                    `yaml:"zero_denominator"`
	Grains          yamlfile.At[yamlfile.OneOrMore[string]] `yaml:"grains"`
	Snapshot        word                                    `yaml:"snapshot"`
	Cumulative      word                                    `yaml:"cumulative"`
	Offset          word                                    `yaml:"offset"`
	Anchors         []yamlfile.At[anchorEntry]              `yaml:"anchors"`
}

type anchorEntry struct {
	Where word `yaml:"where"`
	Value word `yaml:"value"`
}

// readCatalog joins the YAML files at path into one. It returns false if one could not be read at all.
func readCatalog(path string, problems *yamlfile.Problems) (all catalogFile, whole bool) {
	whole = true
	for _, name := range catalogFiles(path, problems) {
		var file catalogFile
		whole = yamlfile.Load(name, &file, problems) && whole
		all.Models = append(all.Models, file.Models...)
		all.Relationships = append(all.Relationships, file.Relationships...)
		all.Views = append(all.Views, file.Views...)
		all.Knowledge.add(file.Knowledge)
	}
	return all, whole
}

// catalogFiles skips hidden entries, such as editors' copies and the folders behind a mounted ConfigMap.
func catalogFiles(path string, problems *yamlfile.Problems) []string {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}
	}
	var files []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch extension := strings.ToLower(filepath.Ext(name)); {
		case err != nil || name == ".":
		case strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && (extension == ".yaml" || extension == ".yml"):
			files = append(files, filepath.Join(path, name))
		}
		return err
	})
	if err != nil {
		problems.Add(yamlfile.Position{File: path}, err.Error(), "make the catalog's folder readable")
	}
	return files
}
