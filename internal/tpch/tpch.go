// Package tpch makes the TPC-H benchmark's tables and reference answers with DuckDB's built-in
// generator, for the demo and for tests.
package tpch

import (
	"context"
	"database/sql"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	_ "github.com/duckdb/duckdb-go/v2" // the driver

	"github.com/sutura-proxy/sutura-proxy/internal/render"
)

var allTables = []string{"customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"}

// Format is a kind of file that holds one table.
type Format string

// The formats, which are also the files' extensions. A CSV file has a header.
const (
	Parquet Format = "parquet"
	CSV     Format = "csv"
)

// Data is the benchmark's tables, in memory.
type Data struct {
	db    *sql.DB
	scale float64
}

// generating guards the generator's global state: two runs at once crash the process.
var generating sync.Mutex

// Generate makes the tables; scale 1 has six million line items. They have no constraints, so that
// Exec can add awkward rows.
func Generate(ctx context.Context, scale float64) (*Data, error) {
	generating.Lock()
	defer generating.Unlock()
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&temp_directory=")
	if err != nil {
		return nil, fmt.Errorf("opening DuckDB: %w", err)
	}
	script := fmt.Sprintf("call dbgen(sf = %g, suffix = '_strict');", scale)
	for _, table := range allTables {
		script += fmt.Sprintf("create table %[1]s as from %[1]s_strict; drop table %[1]s_strict;", table)
	}
	if _, err := db.ExecContext(ctx, script); err != nil {
		return nil, errors.Join(fmt.Errorf("generating TPC-H data: %w", err), db.Close())
	}
	return &Data{db, scale}, nil
}

// Close frees the tables.
func (d *Data) Close() { _ = d.db.Close() }

// Exec runs DuckDB statements on the tables. It may add tables, which can be written like the others.
func (d *Data) Exec(ctx context.Context, script string) error {
	_, err := d.db.ExecContext(ctx, script)
	return err
}

// WriteFiles writes each table as TABLE.FORMAT in a folder, which it makes if need be.
func (d *Data) WriteFiles(ctx context.Context, folder string, format Format, tables ...string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for _, table := range tables {
		path := filepath.Join(folder, table+"."+string(format))
		if err := d.Exec(ctx, fmt.Sprintf("copy %s to %s", render.Quote(table), literal(path))); err != nil {
			return fmt.Errorf("writing %s: %w", path, err)
		}
	}
	return nil
}

// WriteDatabase writes tables into a new DuckDB database file.
func (d *Data) WriteDatabase(ctx context.Context, path string, tables ...string) error {
	script := fmt.Sprintf("attach %s as target;", literal(path))
	for _, table := range tables {
		script += fmt.Sprintf("create table target.%[1]s as from %[1]s;", render.Quote(table))
	}
	if err := d.Exec(ctx, script+"detach target"); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// Columns returns a table's columns as CREATE TABLE lists them, in types that PostgreSQL also has.
func (d *Data) Columns(ctx context.Context, table string) (columns string, err error) {
	const query = `
		select string_agg(column_name || ' ' || replace(data_type, 'VARCHAR', 'TEXT'), ', ' order by column_index)
		from duckdb_columns() where table_name = $1 group by table_name`
	if err := d.db.QueryRowContext(ctx, query, table).Scan(&columns); err != nil {
		return "", fmt.Errorf("describing %s: %w", table, err)
	}
	return columns, nil
}

// Answer returns the rows of the benchmark's reference answer to a query, without the header. There
// are answers at the scales 0.01, 0.1 and 1.
func (d *Data) Answer(ctx context.Context, query int) ([][]string, error) {
	var answer string
	row := d.db.QueryRowContext(ctx, "select answer from tpch_answers() where query_nr = $1 and scale_factor = $2", query, d.scale)
	if err := row.Scan(&answer); err != nil {
		return nil, fmt.Errorf("the answer to query %d at scale %g: %w", query, d.scale, err)
	}
	_, body, _ := strings.Cut(answer, "\n")
	reader := csv.NewReader(strings.NewReader(body))
	reader.Comma = '|'
	return reader.ReadAll()
}

// literal quotes a path, since ATTACH takes no parameter.
func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
