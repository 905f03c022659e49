package pgcatalog

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

//go:generate go test -run TestSnapshotAgreesWithPostgreSQL -update
//go:embed snapshot.json.gz
var snapshot []byte

// relation is one entry of the snapshot.
type relation struct {
	Name    string // with its schema
	Columns []column
	Rows    [][]*string `json:",omitempty"`
}

type column struct {
	Name    string
	Type    uint32 // the OID of one of package sqltype's
	NotNull bool   `json:",omitempty"`
}

// retired are the columns that PostgreSQL has dropped and older clients still select.
var retired = map[string][]column{
	"pg_catalog.pg_am":         {retiredFlag("amcanorder")},
	"pg_catalog.pg_attrdef":    {retiredText("adsrc")},
	"pg_catalog.pg_attribute":  {{"attcacheoff", sqltype.Of(sqltype.Int4).OID(), true}},
	"pg_catalog.pg_class":      {retiredFlag("relhasoids"), retiredFlag("relhaspkey")},
	"pg_catalog.pg_collation":  {retiredText("colliculocale")},
	"pg_catalog.pg_constraint": {retiredText("consrc")},
	"pg_catalog.pg_database":   {retiredText("daticulocale"), {"datlastsysoid", sqltype.OID.Type().OID(), true}},
	"pg_catalog.pg_proc":       {retiredFlag("proisagg"), retiredFlag("proiswindow")},
	"pg_catalog.pg_roles":      {retiredFlag("rolcatupdate")},
	"pg_catalog.pg_tablespace": {retiredText("spclocation")},
	"pg_catalog.pg_user":       {retiredFlag("usecatupd")},
}

func retiredFlag(name string) column { return column{name, sqltype.Of(sqltype.Bool).OID(), true} }
func retiredText(name string) column { return column{name, sqltype.Of(sqltype.Text).OID(), false} }

// table is a relation that is ready for use.
type table struct {
	relation
	columns []semantic.Column
	blank   []pgvalue.Value // NULL where a column allows it, else zero
	fixed   func() [][]pgvalue.Value
}

var tables = sync.OnceValue(func() map[string]*table {
	byName := map[string]*table{}
	for _, r := range readSnapshot() {
		byName[r.Name] = newTable(r)
	}
	return byName
})

func readSnapshot() []relation {
	var relations []relation
	err := json.NewDecoder(must(gzip.NewReader(bytes.NewReader(snapshot)))).Decode(&relations)
	return must(relations, err)
}

func newTable(r relation) *table {
	t := &table{relation: r}
	for _, c := range append(r.Columns, retired[r.Name]...) {
		typ, _ := sqltype.FromOID(c.Type)
		if typ.Kind == sqltype.Numeric {
			typ = sqltype.Decimal(sqltype.MaxPrecision, 0)
		}
		t.columns = append(t.columns, semantic.Column{Name: c.Name, Type: typ})
		t.blank = append(t.blank, blank(typ, c.NotNull))
	}
	t.fixed = sync.OnceValue(t.parseRows)
	return t
}

func blank(t sqltype.Type, notNull bool) pgvalue.Value {
	switch {
	case !notNull || t.Array:
		return pgvalue.Null(t)
	case t.Kind == sqltype.Bool:
		return pgvalue.Bool(false)
	case t.Kind.IsNumber():
		return pgvalue.Value{Type: t, Text: "0"}
	}
	return pgvalue.Value{Type: t}
}

func (t *table) parseRows() [][]pgvalue.Value {
	rows := make([][]pgvalue.Value, len(t.Rows))
	for r, cells := range t.Rows {
		rows[r] = t.row(nil)
		for i, cell := range cells {
			if cell != nil {
				rows[r][i] = must(pgvalue.Parse(t.columns[i].Type, *cell, pgvalue.Clock{}))
			}
		}
	}
	return rows
}

// must is for the snapshot, which is part of the program and is read in full by a test.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("pgcatalog: the snapshot is damaged: %w", err))
	}
	return value
}
