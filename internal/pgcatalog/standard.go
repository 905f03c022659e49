package pgcatalog

import "github.com/sutura-proxy/sutura-proxy/internal/sqltype"

// identity is how each table of information_schema names a view.
func (v view) identity() record {
	return record{"table_catalog": thisDatabase, "table_schema": publicName, "table_name": v.Name}
}

func (*catalog) standardTable(v view) []record {
	return []record{v.identity().with(record{"table_type": "BASE TABLE", "is_insertable_into": "YES", "is_typed": "NO"})}
}

func (*catalog) standardColumns(v view) (all []record) {
	for i, column := range v.Columns {
		all = append(all, v.identity().with(limits(column.Type)).with(record{
			"column_name": column.Name, "ordinal_position": i + 1, "dtd_identifier": i + 1, "data_type": column.Type.Kind,
			"udt_catalog": thisDatabase, "udt_schema": "pg_catalog", "udt_name": column.Type.Kind.InternalName(),
			"is_nullable": "YES", "is_self_referencing": "NO", "is_identity": "NO", "identity_cycle": "NO",
			"is_generated": "NEVER", "is_updatable": "YES",
		}))
	}
	return all
}

func limits(t sqltype.Type) record {
	switch t.Kind {
	case sqltype.Int2, sqltype.Int4, sqltype.Int8:
		return record{"numeric_precision": 8 * t.Size(), "numeric_precision_radix": 2, "numeric_scale": 0}
	case sqltype.Numeric:
		return record{"numeric_precision": t.Precision, "numeric_precision_radix": 10, "numeric_scale": t.Scale}
	case sqltype.Float4:
		return record{"numeric_precision": 24, "numeric_precision_radix": 2}
	case sqltype.Float8:
		return record{"numeric_precision": 53, "numeric_precision_radix": 2}
	case sqltype.Varchar, sqltype.Text:
		return record{"character_octet_length": 1 << 30}
	case sqltype.Date:
		return record{"datetime_precision": 0}
	case sqltype.Timestamp, sqltype.Timestamptz, sqltype.Interval:
		return record{"datetime_precision": 6}
	case sqltype.Unknown, sqltype.Bool, sqltype.UUID:
	}
	return nil
}

func (c *catalog) grant(v view) record {
	return v.identity().with(record{"grantor": ownerName, "grantee": c.userName(), "privilege_type": "SELECT", "is_grantable": "NO"})
}

func (c *catalog) tablePrivileges(v view) []record {
	return []record{c.grant(v).with(record{"with_hierarchy": "YES"})}
}

func (c *catalog) columnPrivileges(v view) (all []record) {
	for _, column := range v.Columns {
		all = append(all, c.grant(v).with(record{"column_name": column.Name}))
	}
	return all
}
