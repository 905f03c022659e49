package conformance

import (
	"path/filepath"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/tpch"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// The placements that need no server.
var (
	Parquet  = register(Placement{Name: "parquet", Stores: []Store{parquetStore}, SendsKeys: true})
	CSV      = register(Placement{Name: "csv", Stores: []Store{folderStore(tpch.CSV)}})
	Database = register(Placement{Name: "duckdb", Stores: []Store{databaseStore}, Together: true, Golden: true})
)

var parquetStore = folderStore(tpch.Parquet)

func folderStore(format tpch.Format) Store {
	return Store{Load: func(t testing.TB, _ Dataset, data *tpch.Data, models []*semantic.Model) Settings {
		folder := t.TempDir()
		must(t, data.WriteFiles(t.Context(), folder, format, tree.Map(models, tableOf)...))
		return Settings{"kind": "duckdb", "path": folder, "identity": sharedIdentity()}
	}}
}

var databaseStore = Store{Load: func(t testing.TB, _ Dataset, data *tpch.Data, models []*semantic.Model) Settings {
	path := filepath.Join(t.TempDir(), "source.duckdb")
	must(t, data.WriteDatabase(t.Context(), path, tree.Map(models, tableOf)...))
	return Settings{"kind": "duckdb", "path": path, "identity": sharedIdentity()}
}}
