package pgcatalog

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

var update = flag.Bool("update", false, "rewrite the snapshot from PostgreSQL")

const (
	systemSchemas   = "(select oid from pg_namespace where nspname in ('pg_catalog', 'information_schema'))"
	systemRelations = "(select oid from pg_class where relkind in ('r', 'v') and relnamespace in " + systemSchemas + ")"
	listedSchemas   = "('pg_catalog', 'information_schema', 'public')"
)

// kept says which rows of a relation are fixed. One that is not listed has none.
var kept = map[string]string{
	"pg_catalog.pg_am":          "true",
	"pg_catalog.pg_attribute":   "attrelid in " + systemRelations,
	"pg_catalog.pg_class":       "oid in " + systemRelations,
	"pg_catalog.pg_collation":   "oid < 10000",
	"pg_catalog.pg_description": "classoid in ('pg_type'::regclass, 'pg_namespace'::regclass, 'pg_am'::regclass) and objoid <> 'pg_toast'::regnamespace",
	"pg_catalog.pg_namespace":   "nspname in " + listedSchemas,
	"pg_catalog.pg_proc": `oid in (
		select unnest(array[typinput, typoutput, typreceive, typsend, typmodin, typmodout, typanalyze, typsubscript]) from pg_type
		union select unnest(array[rngcanonical, rngsubdiff]) from pg_range union select amhandler from pg_am)`,
	"pg_catalog.pg_range":                  "true",
	"pg_catalog.pg_roles":                  "rolname in ('postgres', 'pg_database_owner')",
	"pg_catalog.pg_tables":                 "schemaname in " + listedSchemas,
	"pg_catalog.pg_tablespace":             "oid < 10000",
	"pg_catalog.pg_type":                   "typnamespace in " + systemSchemas,
	"pg_catalog.pg_user":                   "usename = 'postgres'",
	"pg_catalog.pg_views":                  "schemaname in " + listedSchemas,
	"information_schema.character_sets":    "true",
	"information_schema.column_privileges": "true",
	"information_schema.columns":           "true",
	"information_schema.schemata":          "schema_name in " + listedSchemas,
	"information_schema.table_privileges":  "true",
	"information_schema.tables":            "true",
	Internal + ".keywords":                 "true",
	Internal + ".type_aliases":             "true",
	Internal + ".type_names":               "true",
}

// overridden are the columns that describe storage, or refer to objects that are not listed.
var overridden = map[string]string{
	"relpages": "0", "reltuples": "-1", "relallvisible": "0", "relallfrozen": "0", "relfrozenxid": "0", "relminmxid": "0",
	"datfrozenxid": "0", "datminmxid": "0", "reltoastrelid": "0", "relhasindex": "false", "hasindexes": "false",
	"collversion": "null", "definition": "null",
}

const internalViews = `
	create schema sutura_internal;
	create view sutura_internal.keywords as select * from pg_get_keywords();
	create view sutura_internal.type_names as
		select oid, format_type(oid, null) as name from pg_type where typnamespace <> 'sutura_internal'::regnamespace;
	create view sutura_internal.type_aliases as
		with spelling(name) as (
			select unnest(array[format_type(t.oid, null), quote_ident(typname), '"' || typname || '"',
				nspname || '.' || quote_ident(typname), nspname || '.' || typname])
			from pg_type t join pg_namespace n on n.oid = typnamespace
			where nspname <> 'sutura_internal' and (nspname <> 'public' or typrelid <> 0)
			union values ('int'), ('dec'), ('decimal'), ('float'), ('char'), ('nchar'), ('varchar'), ('char varying'), ('nchar varying'),
				('national char'), ('national character'), ('national char varying'), ('national character varying'),
				('bit'), ('time'), ('timestamp'))
		select distinct name || suffix as name, to_regtype(name || suffix)::oid as oid
		from spelling, (values (''), ('[]')) s(suffix)
		where name not like '%[]' and to_regtype(name || suffix) is not null;
	grant usage on schema sutura_internal to public;
	grant select on all tables in schema sutura_internal to public`

// reference is an empty database, as a user with no privileges sees it.
type reference struct {
	*testing.T
	conn           *pgx.Conn
	database, user string
}

func newReference(t *testing.T) reference {
	server := compose.Postgres(t)
	r := reference{T: t, database: server.NewDatabase(t)}
	r.user, r.conn = server.NewRole(t, r.database, compose.Trust), server.Connect(t, r.database)
	r.asOwner(internalViews)
	return r
}

func (r reference) asOwner(script string) {
	if _, err := r.conn.Exec(r.Context(), "reset role;"+script+"; set role "+r.user); err != nil {
		r.Fatal(err)
	}
}

func (r reference) query(sql string) (rows [][]*string) {
	result := r.conn.PgConn().ExecParams(r.Context(), sql, nil, nil, nil, nil).Read()
	if result.Err != nil {
		r.Fatal(result.Err, " in ", sql)
	}
	for _, cells := range result.Rows {
		row := make([]*string, len(cells))
		for i, cell := range cells {
			if cell != nil {
				row[i] = new(string(cell))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (r reference) relations() (all []relation) {
	for _, row := range r.query(`
		select nspname || '.' || relname, attname, coalesce(nullif(typbasetype, 0), atttypid), typcategory = 'A', attnotnull
		from pg_class c join pg_namespace n on n.oid = relnamespace join pg_attribute on attrelid = c.oid join pg_type t on t.oid = atttypid
		where relkind in ('r', 'v') and nspname in ('pg_catalog', 'information_schema', 'sutura_internal') and attnum > 0
		order by 1, attnum`) {
		if len(all) == 0 || all[len(all)-1].Name != *row[0] {
			all = append(all, relation{Name: *row[0]})
		}
		last := &all[len(all)-1]
		last.Columns = append(last.Columns, column{*row[1], nearestType(*row[2], *row[3] == "t").OID(), *row[4] == "t"})
	}
	return all
}

func nearestType(oid string, isArray bool) sqltype.Type {
	const int2vector, xid, oidvector = 22, 28, 30
	n, _ := strconv.Atoi(oid)
	switch t, known := sqltype.FromOID(uint32(n)); {
	case known:
		return t
	case n == xid:
		return sqltype.OID.Type()
	case n == oidvector:
		return sqltype.ArrayOf(sqltype.OID.Type())
	case n == int2vector:
		return sqltype.ArrayOf(sqltype.Of(sqltype.Int2))
	}
	return sqltype.Type{Kind: sqltype.Text, Array: isArray}
}

// rows reads a relation in the spelling of the snapshot's types.
func (r reference) rows(of relation, condition string) [][]*string {
	list := make([]string, len(of.Columns))
	for i, c := range of.Columns {
		list[i] = pgx.Identifier{c.Name}.Sanitize()
		switch t, _ := sqltype.FromOID(c.Type); {
		case overridden[c.Name] != "":
			list[i] = overridden[c.Name]
		case c.Name == "proargtypes":
			list[i] = "array(select unnest(proargtypes))"
		case t.Face.IsName():
			list[i] += "::oid"
		}
	}
	if slices.ContainsFunc(of.Columns, func(c column) bool { return c.Name == "table_schema" }) {
		condition += " and table_schema in " + listedSchemas
	}
	return r.query("select " + strings.Join(list, ", ") + " from " + of.Name + " r where " + condition)
}

func (r reference) snapshot() []relation {
	all := r.relations()
	for i, each := range all {
		if condition, ok := kept[each.Name]; ok {
			all[i].Rows = r.rows(each, condition)
		}
		for _, row := range all[i].Rows {
			for c, cell := range row {
				if cell != nil && namesDatabase(each.Columns[c].Name) {
					*cell = thisDatabase
				}
			}
		}
	}
	return all
}

func writeSnapshot(relations []relation) error {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	if err := errors.Join(json.NewEncoder(w).Encode(relations), w.Close()); err != nil {
		return err
	}
	snapshot = packed.Bytes()
	return os.WriteFile("snapshot.json.gz", snapshot, 0o644)
}

func TestSnapshotAgreesWithPostgreSQL(t *testing.T) {
	want := newReference(t).snapshot()
	if *update {
		if err := writeSnapshot(want); err != nil {
			t.Fatal(err)
		}
	}
	got := readSnapshot()
	if len(got) != len(want) {
		t.Fatalf("got %d relations, want %d", len(got), len(want))
	}
	for i := range want {
		if got[i].Name != want[i].Name || !slices.Equal(got[i].Columns, want[i].Columns) {
			t.Fatalf("got %s %v, want %s %v", got[i].Name, got[i].Columns, want[i].Name, want[i].Columns)
		}
		sameRows(t, want[i], got[i].Rows, want[i].Rows)
	}
}

// sameRows ignores order, and the OIDs that differ between installations.
func sameRows(t *testing.T, of relation, got, want [][]*string) {
	t.Helper()
	surplus := map[string]int{}
	for _, row := range got {
		surplus[describe(of, row)]++
	}
	for _, row := range want {
		surplus[describe(of, row)]--
	}
	for row, n := range surplus {
		if n != 0 {
			t.Errorf("%s has %+d of %s", of.Name, n, row)
		}
	}
}

func describe(of relation, row []*string) string {
	const firstUnpinnedOID = 12000
	var text strings.Builder
	for i, c := range of.Columns {
		if row[i] == nil {
			continue
		}
		value := *row[i]
		if n, _ := strconv.Atoi(value); n >= firstUnpinnedOID && c.Type == sqltype.OID.Type().OID() {
			value = "any"
		}
		text.WriteString(c.Name + "=" + value + " ")
	}
	return text.String()
}
