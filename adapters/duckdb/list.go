package duckdb

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
)

var _ adapters.Lister = (*Source)(nil)

// listSQL gives an adapters.Table a row. DuckDB has no foreign keys between schemas.
const listSQL = `
WITH relations AS (
    SELECT database_name, schema_name, table_name, table_oid, comment FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, view_oid, comment FROM duckdb_views() WHERE NOT internal
)
SELECT to_json({
    'Name': [r.schema_name, r.table_name],
    'Comment': r.comment,
    'ColumnComments': (SELECT json_group_object(column_name, c.comment) FROM duckdb_columns() c WHERE c.table_oid = r.table_oid),
    'Key': (SELECT constraint_column_names FROM duckdb_constraints() c WHERE c.table_oid = r.table_oid AND constraint_type = 'PRIMARY KEY'),
    'ForeignKeys': (SELECT list({'Columns': constraint_column_names, 'To': [c.schema_name, referenced_table], 'ToColumns': referenced_column_names}
                                ORDER BY constraint_index)
                    FROM duckdb_constraints() c WHERE c.table_oid = r.table_oid AND constraint_type = 'FOREIGN KEY')
})::VARCHAR
FROM relations r WHERE r.database_name = current_database()
ORDER BY r.schema_name <> 'main', r.schema_name, r.table_name`

// List implements adapters.Lister.
func (s *Source) List(ctx context.Context, _ identity.Verification, within adapters.Bounds) ([]adapters.Table, error) {
	info, err := os.Stat(s.path)
	if err != nil {
		return nil, unreadable(err)
	}
	if info.IsDir() {
		return s.listFolder()
	}
	listed, err := s.ask(ctx, render.Statement{SQL: listSQL}, 1, within)
	if err != nil {
		return nil, err
	}
	tables := make([]adapters.Table, len(listed))
	for i, row := range listed {
		if err := json.Unmarshal([]byte(row[0].Text), &tables[i]); err != nil {
			return nil, err
		}
	}
	return tables, nil
}

// listFolder skips hidden files, such as those that macOS leaves beside each file of an archive.
func (s *Source) listFolder() (tables []adapters.Table, err error) {
	entries, err := os.ReadDir(s.path)
	if err != nil {
		return nil, unreadable(err)
	}
	var stems []string
	for _, entry := range entries {
		if name, extension := entry.Name(), filepath.Ext(entry.Name()); name[0] != '.' && (extension == ".parquet" || extension == ".csv") {
			stems = append(stems, strings.TrimSuffix(name, extension))
		}
	}
	slices.Sort(stems)
	for _, stem := range slices.Compact(stems) {
		tables = append(tables, adapters.Table{Name: []string{stem}})
	}
	return tables, nil
}
