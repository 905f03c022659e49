package tpch_test

import (
	"database/sql"
	"errors"
	"path/filepath"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/tpch"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEveryFormatGivesTheReferenceAnswer(t *testing.T) {
	ctx, folder := t.Context(), filepath.Join(t.TempDir(), "O'Brien")
	data := must(tpch.Generate(ctx, 0.01))
	defer data.Close()
	if err := errors.Join(
		data.Exec(ctx, "insert into lineitem (l_orderkey) values (null)"),
		data.WriteFiles(ctx, folder, tpch.Parquet, "lineitem"),
		data.WriteFiles(ctx, folder, tpch.CSV, "lineitem"),
		data.WriteDatabase(ctx, filepath.Join(folder, "sales.duckdb"), "lineitem"),
	); err != nil {
		t.Fatal(err)
	}

	want := must(data.Answer(ctx, 6))[0][0]
	db := must(sql.Open("duckdb", filepath.Join(folder, "sales.duckdb")))
	defer func() { _ = db.Close() }()
	for from, args := range map[string][]any{
		"lineitem":         nil,
		"read_parquet($1)": {filepath.Join(folder, "lineitem.parquet")},
		"read_csv($1)":     {filepath.Join(folder, "lineitem.csv")},
	} {
		var revenue string
		var added int
		err := db.QueryRowContext(ctx, `
			select (sum(l_extendedprice * l_discount) filter (
				where year(l_shipdate) = 1994 and l_discount between 0.05 and 0.07 and l_quantity < 24))::decimal(18,4)::text,
				count(*) - count(l_orderkey)
			from `+from, args...).Scan(&revenue, &added)
		if err != nil || revenue != want || added != 1 {
			t.Errorf("%s: got %s with %d added rows (%v), want %s with 1", from, revenue, added, err, want)
		}
	}
	if got := must(data.Columns(ctx, "region")); got != "r_regionkey INTEGER, r_name TEXT, r_comment TEXT" {
		t.Errorf("region has the columns %s", got)
	}
}
