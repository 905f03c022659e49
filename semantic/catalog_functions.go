package semantic

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

const (
	kOID  = sqltype.Int8
	kBool = sqltype.Bool
)

// catalogFunctions are those with which clients browse. They read only the caller's own pg_catalog.
// Binding one can call another, so the table cannot be a plain initialiser.
var catalogFunctions map[string][]signature

func init() {
	// What describes an index, a constraint, a default or the like has nothing to describe.
	nothing := func(args ...kinds) []signature {
		return tree.Map(args, func(args kinds) signature { return inSQL("NULL::text", args...) })
	}
	ofObject := nothing(kinds{kOID}, kinds{kOID, kBool})
	noBytes := []signature{inSQL("0::int8", kOID), inSQL("CASE WHEN $1::regclass IS NOT NULL THEN 0::int8 END", kText)}
	catalogFunctions = map[string][]signature{
		"to_regclass": {inSQL(`(SELECT min(c.oid) FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
			WHERE parse_ident($1) = ARRAY[n.nspname, c.relname]::text[] OR parse_ident($1) = ARRAY[current_database(), n.nspname, c.relname]::text[]
			OR parse_ident($1) = ARRAY[c.relname]::text[] AND n.nspname = ANY (current_schemas(true)))::regclass`, kText)},
		"to_regtype":      {inSQL(`(SELECT min(oid) FROM sutura_internal.type_aliases WHERE name IN ($1, lower(btrim($1))))::regtype`, kText)},
		"to_regproc":      {inSQL(`(SELECT min(oid) FROM pg_proc WHERE $1 IN (proname, 'pg_catalog.' || proname))::regproc`, kText)},
		"to_regnamespace": {inSQL(`(SELECT oid FROM pg_namespace WHERE parse_ident($1) = ARRAY[nspname]::text[])::regnamespace`, kText)},
		"to_regrole":      {inSQL(`(SELECT oid FROM pg_roles WHERE parse_ident($1) = ARRAY[rolname]::text[])::regrole`, kText)},
		"regclassout": {inSQL(`(SELECT CASE WHEN n.nspname = ANY (current_schemas(true)) THEN '' ELSE quote_ident(n.nspname) || '.' END
			|| quote_ident(c.relname) FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = $1)`, kOID)},
		"regtypeout":      {inSQL(`(SELECT name FROM sutura_internal.type_names WHERE oid = $1)`, kOID)},
		"regprocout":      {inSQL(`(SELECT proname FROM pg_proc WHERE oid = $1)`, kOID)},
		"regnamespaceout": {inSQL(`(SELECT quote_ident(nspname) FROM pg_namespace WHERE oid = $1)`, kOID)},
		"regroleout":      {inSQL(`(SELECT quote_ident(rolname) FROM pg_roles WHERE oid = $1)`, kOID)},

		"format_type": {inSQL(`CASE WHEN $1 = 0 THEN '-' WHEN $1 IS NOT NULL THEN coalesce(regtypeout($1), '???') || CASE
			WHEN $2 >= 4 AND $1 = 1700 THEN '(' || ($2 - 4) / 65536 || ',' || ($2 - 4) % 65536 || ')'
			WHEN $2 >= 4 AND $1 IN (1042, 1043) THEN '(' || $2 - 4 || ')' ELSE '' END END`, kOID, kInt)},
		"pg_get_userbyid": {inSQL(`coalesce((SELECT rolname FROM pg_roles WHERE oid = $1), 'unknown (OID=' || $1 || ')')::name`, kOID)},
		"obj_description": {
			inSQL(`(SELECT description FROM pg_description WHERE objoid = $1 AND objsubid = 0)`, kOID),
			inSQL(`(SELECT description FROM pg_description d JOIN pg_class c ON c.oid = d.classoid WHERE objoid = $1 AND objsubid = 0 AND c.relname = $2)`, kOID, kText),
		},
		"col_description":   {inSQL(`(SELECT description FROM pg_description WHERE objoid = $1 AND objsubid = $2 AND classoid = 1259)`, kOID, kInt)},
		"shobj_description": {inSQL(`(SELECT description FROM pg_shdescription WHERE objoid = $1)`, kOID, kText)},

		"current_schemas":                    {{args: kinds{kBool}, build: currentSchemas}},
		"pg_table_is_visible":                visible("pg_class", "relnamespace"),
		"pg_type_is_visible":                 visible("pg_type", "typnamespace"),
		"pg_function_is_visible":             visible("pg_proc", "pronamespace"),
		"pg_collation_is_visible":            visible("pg_collation", "collnamespace"),
		"pg_opclass_is_visible":              visible("pg_opclass", "opcnamespace"),
		"pg_opfamily_is_visible":             visible("pg_opfamily", "opfnamespace"),
		"pg_operator_is_visible":             visible("pg_operator", "oprnamespace"),
		"pg_is_other_temp_schema":            {inSQL("$1 <> $1", kOID)},
		"pg_my_temp_schema":                  {inSQL("0::oid")},
		"pg_relation_is_publishable":         {inSQL("$1 <> $1", kOID)},
		"pg_relation_is_updatable":           {inSQL("0", kOID, kBool)},
		"pg_column_is_updatable":             {inSQL("false", kOID, kInt, kBool)},
		"has_table_privilege":                privilege("select"),
		"has_any_column_privilege":           privilege("select"),
		"has_column_privilege":               privilege("select", kinds{kText, kText}, kinds{kText, kInt}, kinds{kOID, kText}, kinds{kOID, kInt}),
		"has_schema_privilege":               privilege("usage"),
		"has_type_privilege":                 privilege("usage"),
		"has_sequence_privilege":             privilege("none"),
		"has_function_privilege":             privilege("execute"),
		"has_database_privilege":             privilege("connect"),
		"pg_has_role":                        {inSQL("pg_get_userbyid($1) = current_user", kOID, kText), inSQL("$1 = current_user", kText, kText), inSQL("pg_get_userbyid($2) = $1", kText, kOID, kText), inSQL("$1 = $2", kText, kText, kText)},
		"pg_get_expr":                        {inSQL("$1", kText, kOID), inSQL("$1", kText, kOID, kBool)},
		"pg_get_constraintdef":               ofObject,
		"pg_get_triggerdef":                  ofObject,
		"pg_get_ruledef":                     ofObject,
		"pg_get_partkeydef":                  ofObject,
		"pg_get_functiondef":                 ofObject,
		"pg_get_statisticsobjdef":            ofObject,
		"pg_get_indexdef":                    nothing(kinds{kOID}, kinds{kOID, kInt, kBool}),
		"pg_get_viewdef":                     nothing(kinds{kOID}, kinds{kOID, kBool}, kinds{kText}, kinds{kText, kBool}),
		"pg_get_serial_sequence":             nothing(kinds{kText, kText}),
		"pg_get_function_result":             {inSQL(`(SELECT format_type(prorettype, NULL) FROM pg_proc WHERE oid = $1)`, kOID)},
		"pg_get_function_arguments":          functionArguments(),
		"pg_tablespace_location":             {inSQL("''::text", kOID)},
		"pg_table_size":                      noBytes,
		"pg_relation_size":                   noBytes,
		"pg_indexes_size":                    noBytes,
		"pg_total_relation_size":             noBytes,
		"pg_tablespace_size":                 {inSQL("0::int8", kOID), inSQL("0::int8", kText)},
		"pg_database_size":                   {inSQL("0::int8", kOID), inSQL("0::int8", kText)},
		"pg_stat_get_numscans":               {inSQL("0::int8", kOID)},
		"pg_size_pretty":                     {inSQL(sizePretty, sqltype.Int8), inSQL(sizePretty, kNum)},
		"pg_encoding_to_char":                {inSQL(`(CASE $1 WHEN 6 THEN 'UTF8' WHEN 0 THEN 'SQL_ASCII' ELSE '' END)::name`, kInt)},
		"pg_client_encoding":                 {inSQL("current_setting('client_encoding')::name")},
		"getdatabaseencoding":                {inSQL("current_setting('server_encoding')::name")},
		"pg_is_in_recovery":                  {inSQL("false")},
		"pg_advisory_unlock_all":             {inSQL("''::text")}, // no lock can be taken, so none is held
		"pg_setting_named":                   {inSQL(`(SELECT setting FROM pg_settings WHERE lower(name) = lower($1))`, kText)},
		"set_config":                         {{args: kinds{kText, kText, kBool}, build: setConfig}},
		"parse_ident":                        {plain(tree.ParseName, textArray, kText)},
		"pg_get_statisticsobjdef_columns":    ofObject,
		"pg_get_function_identity_arguments": functionArguments(),

		// These two take whole rows, of pg_attribute and of pg_type.
		"information_schema._pg_truetypid":  {inSQL(`CASE WHEN ($2).typtype = 'd' THEN ($2).typbasetype ELSE ($1).atttypid END`, kText, kText)},
		"information_schema._pg_truetypmod": {inSQL(`CASE WHEN ($2).typtype = 'd' THEN ($2).typtypmod ELSE ($1).atttypmod END`, kText, kText)},

		"information_schema._pg_char_max_length":         {inSQL(`CASE WHEN $2 <> -1 AND $1 IN (1042, 1043) THEN $2 - 4 END`, kOID, kInt)},
		"information_schema._pg_char_octet_length":       {inSQL(`CASE WHEN $1 IN (25, 1042, 1043) THEN CASE WHEN $2 = -1 THEN 1073741824 ELSE ($2 - 4) * 4 END END`, kOID, kInt)},
		"information_schema._pg_numeric_precision":       {inSQL(`CASE $1 WHEN 21 THEN 16 WHEN 23 THEN 32 WHEN 20 THEN 64 WHEN 700 THEN 24 WHEN 701 THEN 53 WHEN 1700 THEN (nullif($2, -1) - 4) / 65536 END`, kOID, kInt)},
		"information_schema._pg_numeric_precision_radix": {inSQL(`CASE WHEN $1 IN (21, 23, 20, 700, 701) THEN 2 WHEN $1 = 1700 THEN 10 END`, kOID, kInt)},
		"information_schema._pg_numeric_scale":           {inSQL(`CASE WHEN $1 IN (21, 23, 20) THEN 0 WHEN $1 = 1700 THEN (nullif($2, -1) - 4) % 65536 END`, kOID, kInt)},
		"information_schema._pg_datetime_precision":      {inSQL(`CASE WHEN $1 = 1082 THEN 0 WHEN $1 IN (1114, 1184, 1186) THEN 6 END`, kOID, kInt)},
	}
}

// tableFunctions are called in FROM. Each is a subquery.
var tableFunctions = map[string]body{
	"pg_get_keywords":         bodyOf("(TABLE sutura_internal.keywords)"),
	"pg_timezone_names":       bodyOf("(TABLE pg_timezone_names)"),
	"pg_available_extensions": bodyOf("(SELECT name, default_version, comment FROM pg_available_extensions)"),
}

const sizePretty = `CASE WHEN abs($1) < 10240 THEN $1 || ' bytes' WHEN abs($1) < 10485248 THEN round($1 / 1024.0) || ' kB'
	WHEN abs($1) < 10736893952 THEN round($1 / 1048576.0) || ' MB' WHEN abs($1) < 10994579406848 THEN round($1 / 1073741824.0) || ' GB'
	ELSE round($1 / 1099511627776.0) || ' TB' END`

func visible(table, namespace string) []signature {
	return []signature{inSQL("$1 IN (SELECT o.oid FROM "+table+" o JOIN pg_namespace n ON n.oid = o."+namespace+
		" WHERE n.nspname = ANY (current_schemas(true)))", kOID)}
}

func functionArguments() []signature {
	return []signature{inSQL(`(SELECT array_to_string(proargtypes::regtype[], ', ') FROM pg_proc WHERE oid = $1)`, kOID)}
}

// privilege is a has_…_privilege function, with or without a user, that finds one privilege granted.
// Its object is a name or an OID, unless other ways to give it are listed.
func privilege(granted string, objects ...kinds) []signature {
	if objects == nil {
		objects = []kinds{{kText}, {kOID}}
	}
	test := inSQL("'"+granted+"' = ANY (string_to_array(replace(lower($1), ' ', ''), ','))", kText)
	var all []signature
	for _, user := range []kinds{nil, {kText}, {kOID}} {
		for _, object := range objects {
			all = append(all, signature{args: slices.Concat(user, object, kinds{kText}), build: func(b *binder, args []tree.Expr, at int32) tree.Expr {
				return test.build(b, args[len(args)-1:], at)
			}})
		}
	}
	return all
}

func currentSchemas(b *binder, args []tree.Expr, at int32) tree.Expr {
	implicit, ok := b.constantText(args[0], "an argument", at)
	names := pgvalue.Value{Type: sqltype.ArrayOf(sqltype.Name.Type()), Null: !ok, Text: "{" + schema + "}"}
	if implicit == "true" {
		names.Text = "{pg_catalog," + schema + "}"
	}
	return tree.Literal(names)
}

// Assignment is a call of set_config, which the session carries out when the statement runs.
type Assignment struct {
	Name, Value string
	Local       bool
}

func setConfig(b *binder, args []tree.Expr, at int32) tree.Expr {
	name, named := b.constantText(args[0], "a setting's name", at)
	value, given := b.constantText(args[1], "a setting's value", at)
	local, _ := b.constantText(args[2], "an argument", at)
	if !b.describing && (!named || !given) {
		return b.unsupported(at, "set_config with a NULL")
	}
	b.assignments = append(b.assignments, Assignment{name, value, local == "true"})
	return args[1]
}

// sureAssignments counts the calls of set_config that a statement is sure to make exactly once.
func sureAssignments(s *pg.SelectStmt) (count int) {
	for _, target := range s.TargetList {
		if builtinName(target.GetResTarget().Val.GetFuncCall().GetFuncname()) == "set_config" && isBareList(s) {
			count++
		}
	}
	return count
}

func typeOf(b *binder, c callee, args []tree.Expr) tree.Expr {
	if len(args) != 1 || isRecord(args[0]) {
		return b.noSuchCall(c, args)
	}
	return tree.CastTo(tree.Int(kOID, int64(args[0].Type().OID())), sqltype.RegType.Type())
}
