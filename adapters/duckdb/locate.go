package duckdb

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
)

// storage is where a table's rows are.
type storage struct {
	from   string   // a FROM item
	header []string // of a CSV file, whose columns are all text
}

func (s *Source) locate(name []string, bind render.Bind) (storage, error) {
	info, err := os.Stat(s.path)
	if err != nil {
		return storage{}, unreadable(err)
	}
	if info.IsDir() {
		return s.inFolder(name, bind)
	}
	return s.inDatabase(name)
}

// inDatabase takes a database's name to be its file's, as DuckDB does.
func (s *Source) inDatabase(name []string) (storage, error) {
	if len(name) < 3 {
		return storage{from: render.QuoteAll(name)}, nil
	}
	if database, _, _ := strings.Cut(filepath.Base(s.path), "."); !strings.EqualFold(name[0], database) {
		return storage{}, noTable(name, "the database is named %s", database)
	}
	return storage{from: render.QuoteAll(name[1:])}, nil
}

func (s *Source) inFolder(name []string, bind render.Bind) (storage, error) {
	stem, err := fileStem(name)
	if err != nil {
		return storage{}, err
	}
	parquet, csv := filepath.Join(s.path, stem+".parquet"), filepath.Join(s.path, stem+".csv")
	hasParquet, parquetErr := isFile(parquet)
	hasCSV, csvErr := isFile(csv)
	switch err := errors.Join(parquetErr, csvErr); {
	case err != nil:
		return storage{}, unreadable(err)
	case hasParquet && hasCSV:
		return storage{}, refusal.New(refusal.SourceMismatch, "the source has both %s.parquet and %[1]s.csv", stem).
			WithHint("Ask the operator to remove one of them.")
	case hasParquet:
		// Hive partitioning would let a parent folder named key=value override a column.
		return storage{from: "read_parquet(" + bind(pgvalue.Text(parquet)) + ", hive_partitioning = false)"}, nil
	case hasCSV:
		return readCSV(csv, bind)
	}
	return storage{}, noTable(name, "the folder has neither %s.parquet nor %[1]s.csv", stem)
}

// fileStem allows the default schemas of PostgreSQL and DuckDB, so that a catalog can move between them and files.
func fileStem(name []string) (string, error) {
	stem := name[len(name)-1]
	if len(name) > 2 || len(name) == 2 && name[0] != "public" && name[0] != "main" {
		return "", noTable(name, "a folder has no schemas but public")
	}
	if strings.ContainsAny(stem, "/\\*?[\x00") {
		return "", noTable(name, `a file's name cannot hold any of / \ * ? [`)
	}
	return stem, nil
}

func isFile(path string) (bool, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && info.Mode().IsRegular(), err
}

func noTable(name []string, why string, args ...any) error {
	return refusal.New(refusal.SourceMismatch, "the source has no table %s: %s", strings.Join(name, "."), fmt.Sprintf(why, args...))
}

func unreadable(cause error) error {
	return refusal.New(refusal.SourceUnavailable, "the source's files cannot be read").Because(cause)
}
