package tree

// Conversions by a pattern. Those of a timestamptz carry a Zone.
var (
	ToChar      = declare("to_char", strict)
	ToDate      = declare("to_date", strict)
	ToTimestamp = declare("to_timestamp", strict)
)

// Regular expressions, with every optional argument given.
var (
	RegexpLike    = declare("regexp_like", strict)
	RegexpCount   = declare("regexp_count", strict)
	RegexpMatch   = declare("regexp_match", strict)
	RegexpSubstr  = declare("regexp_substr", strict)
	RegexpReplace = declare("regexp_replace", strict)
	RegexpPart    = declare("regexp_part", strict) // substring(text FROM pattern)
	SimilarEscape = declare("similar_to_escape", strict)
)

// More text.
var (
	Initcap      = declare("initcap", strict|total)
	Reverse      = declare("reverse", strict|total)
	Translate    = declare("translate", strict|total)
	ASCII        = declare("ascii", strict|total)
	Chr          = declare("chr", strict)
	ToHex        = declare("to_hex", strict|total)
	QuoteIdent   = declare("quote_ident", strict|total)
	QuoteLiteral = declare("quote_literal", strict|total)
	Format       = declare("format", 0) // of texts
)

// More dates and times, on wall clocks.
var (
	IsFinite        = declare("isfinite", strict|total)
	Age             = declare("age", strict)
	DateBin         = declare("date_bin", strict)
	MakeTimestamp   = declare("make_timestamp", strict)
	MakeInterval    = declare("make_interval", strict|total)
	DivideInterval  = declare("interval_div", strict)
	JustifyDays     = declare("justify_days", strict|total)
	JustifyHours    = declare("justify_hours", strict|total)
	JustifyInterval = declare("justify_interval", strict|total)
)

// More arithmetic.
var (
	Cbrt        = declare("cbrt", strict|total)
	WholeDiv    = declare("div", strict)
	WidthBucket = declare("width_bucket", strict)
	Sin         = declare("sin", strict)
	Cos         = declare("cos", strict)
	Tan         = declare("tan", strict)
	Cot         = declare("cot", strict)
	Asin        = declare("asin", strict)
	Acos        = declare("acos", strict)
	Atan        = declare("atan", strict|total)
	Atan2       = declare("atan2", strict|total)
	Sinh        = declare("sinh", strict|total)
	Cosh        = declare("cosh", strict|total)
	Tanh        = declare("tanh", strict|total)
	BitAnd      = declare("&", strict|total)
	BitOr       = declare("|", strict|total)
	BitXor      = declare("#", strict|total)
	ShiftLeft   = declare("<<", strict|total)
	ShiftRight  = declare(">>", strict|total)
)
