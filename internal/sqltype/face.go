package sqltype

// Face is one of the types of PostgreSQL's own catalog. It computes as a bigint or a text does, and
// differs only in its casts and in how clients see it.
type Face uint8

// The faces.
const (
	Plain Face = iota
	Name
	Char // "char"
	JSON
	OID
	// These are OIDs that read and print as names. An answer holds the name, as a text.
	RegClass
	RegType
	RegProc
	RegNamespace
	RegRole
)

var faces = [...]struct {
	entry
	kind Kind
}{
	Name:         {entry{"name", "name", 19, 1003, 64}, Text},
	Char:         {entry{`"char"`, "char", 18, 1002, 1}, Text},
	JSON:         {entry{"json", "json", 114, 199, -1}, Text},
	OID:          {entry{"oid", "oid", 26, 1028, 4}, Int8},
	RegClass:     {entry{"regclass", "regclass", 2205, 2210, 4}, Int8},
	RegType:      {entry{"regtype", "regtype", 2206, 2211, 4}, Int8},
	RegProc:      {entry{"regproc", "regproc", 24, 1008, 4}, Int8},
	RegNamespace: {entry{"regnamespace", "regnamespace", 4089, 4090, 4}, Int8},
	RegRole:      {entry{"regrole", "regrole", 4096, 4097, 4}, Int8},
}

// Type is the type that has the face.
func (f Face) Type() Type { return Type{Kind: faces[f].kind, Face: f} }

// IsName reports whether the face is an OID that prints as a name.
func (f Face) IsName() bool { return f >= RegClass }

// Storage is the plain type in which Arrow and the combiner hold t's values.
func (t Type) Storage() Type {
	if t.Array {
		return Of(Text)
	}
	t.Face = Plain
	return t
}
