package tree

// Lists, which only Expand takes.
var (
	Series = declare("generate_series", 0) // a start, a stop and a step, over bigints or timestamps
	Items  = declare("unnest", 0)
)

// Arrays, which count from 1.
var (
	MakeArray     = declare("array", total)
	Item          = declare("subscript", strict|total)
	Slice         = declare("slice", strict|total)
	Cardinality   = declare("cardinality", strict|total)
	ConcatArrays  = declare("array_cat", total)
	IndexOf       = declare("array_position", total)
	HasAll        = declare("@>", strict|total)
	HasAny        = declare("&&", strict|total)
	AmongKeys     = declare("among keys", total)             // true also for a NULL array
	ArrayToString = declare("array_to_string", strict|total) // of an array of text, without its NULLs
	StringToArray = declare("string_to_array", strict|total)
	ParseName     = declare("parse_ident", strict)
	QuoteJSON     = declare("to_json", strict|total) // of a text
)

// Placeholder returns an Op for the binder's own use. No tree leaves the binder with one.
func Placeholder(name string) Op { return Op{name: name} }
