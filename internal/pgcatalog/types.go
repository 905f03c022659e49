package pgcatalog

import (
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/scalar"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

var (
	typesByOID   = fixedRecords("pg_catalog.pg_type", "oid")
	typesByName  = fixedRecords("pg_catalog.pg_type", "typname")
	fixedAliases = fixedRecords(Internal+".type_aliases", "name")
)

func builtIn(t sqltype.Type) record { return typesByOID(t.OID())[0] }

// rowTypes copies those of pg_class, since all tables' are alike.
func (*catalog) rowTypes(v view) []record {
	return []record{
		typesByName("pg_class")[0].with(record{
			"oid": v.rowType(), "typname": v.Name, "typnamespace": publicOID, "typrelid": v.oid, "typarray": v.arrayType(),
		}),
		typesByName("_pg_class")[0].with(record{
			"oid": v.arrayType(), "typname": pgvalue.Name("_" + v.Name).Text, "typnamespace": publicOID, "typelem": v.rowType(),
		}),
	}
}

func (*catalog) typeNames(v view) []record { return v.spelled(v.spellings()[0]) }

func (*catalog) typeAliases(v view) (all []record) {
	for _, name := range v.spellings() {
		all = append(all, v.spelled(name)...)
	}
	return all
}

// spellings are the names of a view's row type, the plainest first. A built-in type of the same
// name hides those without a schema.
func (v view) spellings() []string {
	name, quoted := scalar.QuoteIdent(v.Name), `"`+v.Name+`"`
	names := slices.Compact([]string{name, quoted, publicName + "." + name, publicName + "." + v.Name})
	return slices.DeleteFunc(names, func(name string) bool { return fixedAliases(name) != nil })
}

func (v view) spelled(name string) []record {
	return []record{{"oid": v.rowType(), "name": name}, {"oid": v.arrayType(), "name": name + "[]"}}
}
