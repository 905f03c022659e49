package conformance

import (
	"embed"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/tpch"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

//go:embed testdata/*.sql testdata/*/*.sql testdata/*/*.yaml
var files embed.FS

// Dataset is some tables, and a catalog with one model for each.
type Dataset struct {
	Catalog string
	Scale   float64 // of the TPC-H tables that Data starts from; at 0 they are empty
	Data    string  // DuckDB statements that make the tables
	Folder  string  // in testdata; it holds reference.sql and each system's quirks. May be empty.
}

// The datasets that have cases.
var (
	// TPCH is a few hundred of the benchmark's orders, with some orphans and NULLs.
	TPCH = stored("tpch", 0.001)
	// Shop has every column type, several facts, compound keys, awkward collations and clock changes.
	Shop = stored("shop", 0)
	// Timeline has the metrics over time, on each type of time.
	Timeline = stored("timeline", 0)
)

func stored(folder string, scale float64) Dataset {
	d := Dataset{Scale: scale, Folder: folder}
	d.Catalog, d.Data = d.file("catalog.yaml"), d.file("data.sql")
	return d
}

// file is empty if the dataset has no such file.
func (d Dataset) file(name string) string {
	text, _ := fs.ReadFile(files, path.Join("testdata", d.Folder, name))
	return string(text)
}

var sourceKey = regexp.MustCompile(`\bsource: (\w+)`)

// Sources lists the sources that the catalog names, in order.
func (d Dataset) Sources() []string {
	var names []string
	for _, match := range sourceKey.FindAllStringSubmatch(d.Catalog, -1) {
		if !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}

// OnOneSource moves every model to the first source.
func (d Dataset) OnOneSource() Dataset {
	d.Catalog = sourceKey.ReplaceAllString(d.Catalog, "source: "+d.Sources()[0])
	return d
}

// Bundle loads the catalog.
func (d Dataset) Bundle(t testing.TB) *semantic.Bundle {
	t.Helper()
	bundle, err := semantic.Load(writeFile(t, "catalog.yaml", d.Catalog), d.Sources())
	must(t, err)
	return bundle
}

// Generate makes the tables, which the caller closes.
func (d Dataset) Generate(t testing.TB) *tpch.Data {
	t.Helper()
	data, err := tpch.Generate(t.Context(), d.Scale)
	must(t, err)
	must(t, data.Exec(t.Context(), "set global TimeZone = 'UTC';"+d.Data))
	return data
}

// Reference connects to a PostgreSQL whose views stand for the catalog's, at the grain of their source rows.
func (d Dataset) Reference(t testing.TB) *Client {
	t.Helper()
	server, data := compose.Postgres(t), d.Generate(t)
	defer data.Close()
	database := loadPostgres(t, data, d.Bundle(t).Models())
	server.Exec(t, database, Dataset{}.file("metrics.sql")+d.file("reference.sql"))
	return connect(t, server.URL(database)+"?sslmode=disable&user="+compose.Superuser)
}

func writeFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
