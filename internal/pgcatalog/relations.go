package pgcatalog

import (
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

var fixedAttributes = fixedRecords("pg_catalog.pg_attribute", "attrelid")

func (c *catalog) class(v view) []record {
	return []record{{
		"oid": v.oid, "relname": v.Name, "relnamespace": publicOID, "reltype": v.rowType(), "relowner": ownerOID,
		"relam": heapOID, "relfilenode": v.oid, "reltuples": -1, "relpersistence": "p", "relkind": "r",
		"relnatts": len(v.Columns), "relispopulated": true, "relreplident": "d", "relacl": c.accessList(),
	}}
}

func (c *catalog) accessList() string {
	items := []pgvalue.Value{pgvalue.Text(ownerName + "=arwdDxtm/" + ownerName)}
	if grantee := c.userName(); grantee != ownerName {
		if strings.Trim(strings.ToLower(grantee), "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
			grantee = `"` + strings.ReplaceAll(grantee, `"`, `""`) + `"`
		}
		items = append(items, pgvalue.Text(grantee+"=r/"+ownerName))
	}
	return pgvalue.Array(sqltype.Of(sqltype.Text), items).Text
}

func (*catalog) listing(v view) []record {
	return []record{{
		"schemaname": publicName, "tablename": v.Name, "tableowner": ownerName,
		"hasindexes": false, "hasrules": false, "hastriggers": false, "rowsecurity": false,
	}}
}

func (*catalog) attributes(v view) (all []record) {
	for _, r := range fixedAttributes(pgClassOID) {
		if isSystem := strings.HasPrefix(r["attnum"].(string), "-"); isSystem {
			all = append(all, r.with(record{"attrelid": v.oid}))
		}
	}
	for i, column := range v.Columns {
		t := builtIn(column.Type)
		all = append(all, record{
			"attrelid": v.oid, "attname": column.Name, "attnum": i + 1, "attislocal": true,
			"atttypid": t["oid"], "atttypmod": modifier(column.Type), "attlen": t["typlen"], "attbyval": t["typbyval"],
			"attalign": t["typalign"], "attstorage": t["typstorage"], "attcollation": t["typcollation"],
		})
	}
	return all
}

// modifier is a typmod, which counts the four bytes of a value's header too.
func modifier(t sqltype.Type) int {
	if t.Kind != sqltype.Numeric {
		return -1
	}
	return t.Precision<<16 + t.Scale + 4
}

func (*catalog) descriptions(v view) (all []record) {
	add := func(column int, text string) {
		if text != "" {
			all = append(all, record{"objoid": v.oid, "classoid": pgClassOID, "objsubid": column, "description": text})
		}
	}
	add(0, noted(v.Description, v.Notes))
	for i, column := range v.Columns {
		add(i+1, noted(comment(column), column.Notes))
	}
	return all
}
