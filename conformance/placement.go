package conformance

import (
	"slices"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/tpch"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// Settings is a part of a config file.
type Settings = map[string]any

// Store is a system that can hold a dataset's tables. Each has a file here, which registers its placements.
type Store struct {
	// Load makes the models' tables, for the length of the test, and returns the source's settings.
	Load func(t testing.TB, d Dataset, data *tpch.Data, models []*semantic.Model) Settings
	// Skips declares, by name, the cases that the system cannot pass, and why.
	Skips map[string]string
}

// Placement spreads a dataset over stores.
type Placement struct {
	Name      string
	Stores    []Store // the catalog's sources take them in turn
	Together  bool    // one source holds every model
	Golden    bool    // its plans are pinned, in testdata/plans
	SendsKeys bool    // from each source to all
}

var placements []Placement

func register(p Placement) Placement {
	placements = append(placements, p)
	return p
}

// Placements lists those that are registered.
func Placements() []Placement { return placements }

// Mixed has facts in PostgreSQL, and lookups in Parquet files and in a DuckDB database.
var Mixed = register(Placement{Name: "mixed", Stores: []Store{postgresStore, parquetStore, databaseStore}, Golden: true})

// Skips returns why one of the stores cannot pass a case, or is empty.
func (p Placement) Skips(c Case) string {
	for _, store := range p.Stores {
		if why := store.Skips[c.Name]; why != "" {
			return why
		}
	}
	return ""
}

// Site is a dataset whose tables are at their sources.
type Site struct {
	Catalog string
	Sources map[string]Settings
}

// Place loads a dataset, for the length of the test.
func (p Placement) Place(t testing.TB, d Dataset) Site {
	t.Helper()
	if p.Together {
		d = d.OnOneSource()
	}
	data, models := d.Generate(t), d.Bundle(t).Models()
	defer data.Close()
	site := Site{Catalog: d.Catalog, Sources: map[string]Settings{}}
	for i, name := range d.Sources() {
		own := slices.DeleteFunc(slices.Clone(models), func(m *semantic.Model) bool { return m.Source != name })
		site.Sources[name] = p.Stores[i%len(p.Stores)].Load(t, d, data, own)
		if p.SendsKeys {
			site.Sources[name]["send_keys_to"] = d.Sources()
		}
	}
	return site
}

func sharedIdentity() Settings { return Settings{"mode": "shared", "acknowledge": "Generated data."} }

func tableOf(m *semantic.Model) string { return m.Table.Name[len(m.Table.Name)-1] }
