// Package sqltype is the closed set of PostgreSQL types that a statement can hold.
package sqltype

import "fmt"

// Kind is a type without its modifiers.
type Kind uint8

// The kinds. Numbers, and dates and times, are each in order of implicit widening.
const (
	Unknown Kind = iota // a literal or parameter that has not met its context yet
	Bool
	Int2
	Int4
	Int8
	Numeric
	Float4
	Float8
	Varchar
	Text
	UUID
	Date
	Timestamp
	Timestamptz
	Interval
)

// MaxPrecision is the most digits that a numeric holds.
const MaxPrecision = 38

// Type is a kind with its modifiers. A numeric always knows its precision and scale, because the
// combiner and Arrow fix them per column, where PostgreSQL fixes them per value.
type Type struct {
	Kind      Kind
	Precision int
	Scale     int
	Array     bool // of one dimension; Arrow and the combiner hold it as the text of its pgvalue.Value
	Face      Face
}

// Of returns the type of a kind that needs no modifiers.
func Of(k Kind) Type { return Type{Kind: k} }

// Decimal returns numeric(precision, scale), with the precision held within its bounds.
func Decimal(precision, scale int) Type {
	return Type{Kind: Numeric, Precision: min(max(precision, scale, 1), MaxPrecision), Scale: scale}
}

// entry is what pg_type says of a type.
type entry struct {
	name, internal string
	oid, arrayOID  uint32
	size           int16
}

var kinds = [...]entry{
	Unknown:     {"unknown", "unknown", 705, 0, -2},
	Bool:        {"boolean", "bool", 16, 1000, 1},
	Int2:        {"smallint", "int2", 21, 1005, 2},
	Int4:        {"integer", "int4", 23, 1007, 4},
	Int8:        {"bigint", "int8", 20, 1016, 8},
	Numeric:     {"numeric", "numeric", 1700, 1231, -1},
	Float4:      {"real", "float4", 700, 1021, 4},
	Float8:      {"double precision", "float8", 701, 1022, 8},
	Varchar:     {"character varying", "varchar", 1043, 1015, -1},
	Text:        {"text", "text", 25, 1009, -1},
	UUID:        {"uuid", "uuid", 2950, 2951, 16},
	Date:        {"date", "date", 1082, 1182, 4},
	Timestamp:   {"timestamp without time zone", "timestamp", 1114, 1115, 8},
	Timestamptz: {"timestamp with time zone", "timestamptz", 1184, 1185, 8},
	Interval:    {"interval", "interval", 1186, 1187, 16},
}

// String is the name that PostgreSQL's messages use.
func (k Kind) String() string { return kinds[k].name }

// InternalName is the name in pg_type.
func (k Kind) InternalName() string { return kinds[k].internal }

// IsInteger reports whether k is smallint, integer or bigint.
func (k Kind) IsInteger() bool { return k >= Int2 && k <= Int8 }

// IsFloat reports whether k is real or double precision.
func (k Kind) IsFloat() bool { return k == Float4 || k == Float8 }

// IsNumber reports whether k is an integer, a numeric or a float.
func (k Kind) IsNumber() bool { return k >= Int2 && k <= Float8 }

// IsText reports whether k is text or varchar.
func (k Kind) IsText() bool { return k == Text || k == Varchar }

// IsTime reports whether k is a date or a timestamp.
func (k Kind) IsTime() bool { return k >= Date && k <= Timestamptz }

func (t Type) String() string {
	name := t.Kind.String()
	if t.Face != Plain {
		name = faces[t.Face].name
	}
	if t.Kind == Numeric && t.Precision > 0 {
		name = fmt.Sprintf("numeric(%d,%d)", t.Precision, t.Scale)
	}
	if t.Array {
		name += "[]"
	}
	return name
}

// OID is the type's number in pg_type.
func (t Type) OID() uint32 {
	if t.Array {
		return t.entry().arrayOID
	}
	return t.entry().oid
}

func (t Type) entry() entry {
	if t.Face != Plain {
		return faces[t.Face].entry
	}
	return kinds[t.Kind]
}

// Element is the type of an array's items.
func (t Type) Element() Type {
	t.Array = false
	return t
}

// ArrayOf is the type of an array of t.
func ArrayOf(t Type) Type {
	t.Array = true
	return t
}

// all lists every type without modifiers.
func all() []Type {
	var types []Type
	for k := range kinds {
		types = append(types, Of(Kind(k)))
	}
	for f := range faces[1:] {
		types = append(types, Face(f+1).Type())
	}
	return types
}

// Size is pg_type.typlen.
func (t Type) Size() int16 {
	if t.Array {
		return -1
	}
	return t.entry().size
}

// FromOID finds a type by its number. Zero, which a client sends for "infer it", is Unknown.
func FromOID(oid uint32) (Type, bool) {
	const bpchar, bpcharArray = 1042, 1014
	switch oid {
	case 0:
		return Type{}, true
	case bpchar, bpcharArray:
		return Type{Kind: Text, Array: oid == bpcharArray}, true
	}
	for _, t := range all() {
		if row := t.entry(); oid == row.oid || oid == row.arrayOID {
			t.Array = oid == row.arrayOID
			return t, true
		}
	}
	return Type{}, false
}

// Named finds a type by its name in pg_type.
func Named(name string) (Type, bool) {
	for _, t := range all() {
		if t.entry().internal == name {
			return t, true
		}
	}
	return Type{}, false
}

// FromInternalName finds a kind by its name in pg_type.
func FromInternalName(name string) (Kind, bool) {
	for k, row := range kinds {
		if row.internal == name {
			return Kind(k), true
		}
	}
	return Unknown, false
}
