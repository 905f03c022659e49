package pgcatalog

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

func sampleViews() []semantic.View {
	orders := semantic.View{Name: "orders", Description: "All orders."}
	for kind := sqltype.Bool; kind <= sqltype.Interval; kind++ {
		column := semantic.ViewColumn{Name: "a_" + kind.InternalName(), Type: sqltype.Of(kind)}
		if kind == sqltype.Numeric {
			column.Type, column.Description = sqltype.Decimal(15, 2), "The price."
		}
		orders.Columns = append(orders.Columns, column)
	}
	metric := []semantic.ViewColumn{{Name: "mean", Type: sqltype.Of(sqltype.Float8), Metric: true, Aggregate: "AVG"}}
	return []semantic.View{{Name: "date", Columns: metric}, orders, {Name: "user", Columns: metric}}
}

func asTables(views []semantic.View, user string) string {
	var script strings.Builder
	for _, v := range views {
		fmt.Fprintf(&script, "create table %q (); comment on table %[1]q is '%s'; grant select on %[1]q to %[3]s;", v.Name, v.Description, user)
		for _, c := range v.Columns {
			fmt.Fprintf(&script, "alter table %q add %s %s; comment on column %[1]q.%[2]s is '%[4]s';", v.Name, c.Name, c.Type, comment(c))
		}
	}
	return script.String()
}

func newSystem(views []semantic.View, user, database string) semantic.System {
	settings := []Setting{{Name: "TimeZone", Value: "Asia/Tokyo", Default: "UTC"}}
	return New(func() []semantic.View { return views }, Session{User: user, Database: database, Settings: func() []Setting { return settings }})
}

func tableOf(system semantic.System, name string) semantic.SystemTable {
	schema, name, _ := strings.Cut(name, ".")
	table, _ := system.Table(schema, name)
	return table
}

func printed(table semantic.SystemTable) (all [][]*string) {
	for _, values := range table.Rows() {
		row := make([]*string, len(values))
		for i, v := range values {
			if !v.Null {
				row[i] = new(v.Format(pgvalue.UTC))
			}
		}
		all = append(all, row)
	}
	return all
}

func TestViewsLookLikeTables(t *testing.T) {
	r := newReference(t)
	r.asOwner(asTables(sampleViews(), r.user))
	system := newSystem(sampleViews(), r.user, r.database)
	const public = "(select oid from pg_class where relnamespace = 'public'::regnamespace)"
	added := map[string]string{
		"pg_catalog.pg_attribute":   "attrelid in " + public,
		"pg_catalog.pg_class":       "oid in " + public,
		"pg_catalog.pg_database":    "datname = current_database()",
		"pg_catalog.pg_description": "objoid in " + public,
		"pg_catalog.pg_roles":       "rolname = current_user",
		"pg_catalog.pg_type":        "typnamespace = 'public'::regnamespace",
		"pg_catalog.pg_user":        "usename = current_user",
	}
	for _, each := range r.relations() {
		conditions := slices.DeleteFunc([]string{kept[each.Name], added[each.Name]}, func(s string) bool { return s == "" })
		if len(conditions) > 0 {
			sameRows(t, each, printed(tableOf(system, each.Name)), r.rows(each, "("+strings.Join(conditions, " or ")+")"))
		}
	}
}

func TestEveryTableLoadsAndEveryReferenceResolves(t *testing.T) {
	system := newSystem(sampleViews(), "ada@example.com", "sutura")
	values := map[string][]string{}
	for name := range tables() {
		table := tableOf(system, name)
		all, types := table.Rows(), make([]sqltype.Type, len(table.Columns))
		for i, c := range table.Columns {
			types[i] = c.Type
			for _, row := range all {
				key := name[strings.Index(name, ".")+1:] + "." + c.Name
				values[key] = append(values[key], row[i].Text)
			}
		}
		if _, err := rows.FromValues(types, all); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for target, sources := range map[string]string{
		"pg_class.oid":     "pg_attribute.attrelid pg_type.typrelid",
		"pg_type.oid":      "pg_class.reltype pg_attribute.atttypid pg_type.typelem pg_type.typarray pg_range.rngsubtype type_aliases.oid",
		"type_names.oid":   "pg_type.oid",
		"pg_proc.oid":      "pg_type.typinput pg_type.typreceive pg_am.amhandler",
		"pg_namespace.oid": "pg_class.relnamespace pg_type.typnamespace pg_proc.pronamespace",
		"pg_roles.oid":     "pg_class.relowner pg_namespace.nspowner pg_database.datdba pg_user.usesysid",
		"pg_collation.oid": "pg_attribute.attcollation",
	} {
		for source := range strings.FieldsSeq(sources) {
			for _, oid := range values[source] {
				if oid != "0" && !slices.Contains(values[target], oid) {
					t.Errorf("%s %s is not in %s", source, oid, target)
				}
			}
		}
	}
	for key, want := range map[string]string{
		"pg_settings.setting":          "Asia/Tokyo",
		"pg_timezone_names.utc_offset": pgvalue.Interval(0, 0, 20700e6).Text,
		"pg_class.relhasoids":          "false",
		"pg_class.relacl":              `{postgres=arwdDxtm/postgres,"\"ada@example.com\"=r/postgres"}`,
		"pg_description.description":   "(Metric: MEASURE, SUM or AVG gives its certified value, which does not add up across groups.)",
	} {
		if !slices.Contains(values[key], want) {
			t.Errorf("%s lacks %s", key, want)
		}
	}
}

func TestOIDsDependOnlyOnNames(t *testing.T) {
	views := sampleViews()
	if all, alone := numbered(views)[1].oid, numbered(views[1:2])[0].oid; all != alone {
		t.Errorf("got %d beside other views, and %d alone", all, alone)
	}
	colliding := numbered([]semantic.View{{Name: "costarring"}, {Name: "liquid"}})
	if colliding[1].oid != colliding[0].oid+oidsPerView {
		t.Errorf("names of one hash got %d and %d", colliding[0].oid, colliding[1].oid)
	}
}
