package tree

import "slices"

// Op is an operator or function, with PostgreSQL's meaning. No Op depends on a session's settings.
type Op struct {
	name   string
	traits traits
}

// The planner may rely on a trait, so an Op without any is always safe.
type traits uint8

const (
	strict traits = 1 << iota // NULL when any argument is NULL
	total                     // fails only by overflow, so it may run on rows that a condition would have skipped
)

func (op Op) String() string { return op.name }

// Strict reports whether the result is NULL whenever an argument is.
func (op Op) Strict() bool { return op.traits&strict != 0 }

// MayFail reports whether e holds a call that some inputs make fail, such as a division.
func MayFail(e Expr) bool {
	return Has(e, func(part Expr) bool {
		call, ok := part.(*Call)
		switch {
		case !ok || call.Op.traits&total != 0:
			return false
		case call.Op == Cast:
			return call.Args[0].Type().Kind.IsText() && !call.T.Kind.IsText()
		case call.Op == Div || call.Op == Mod || call.Op == Like || call.Op == Substring || call.Op == SplitPart:
			return slices.ContainsFunc(call.Args[1:], func(arg Expr) bool { return !IsConstant(arg) })
		}
		return true
	})
}

// Ops lists every Op.
var Ops []Op

func declare(name string, t traits) Op {
	Ops = append(Ops, Op{name, t})
	return Op{name, t}
}

// Conditions.
var (
	And        = declare("and", total)
	Or         = declare("or", total)
	Not        = declare("not", strict|total)
	IsNull     = declare("is null", total)
	IsTrue     = declare("is true", total)
	Eq         = declare("=", strict|total)
	Ne         = declare("<>", strict|total)
	Lt         = declare("<", strict|total)
	Le         = declare("<=", strict|total)
	Gt         = declare(">", strict|total)
	Ge         = declare(">=", strict|total)
	Same       = declare("is not distinct from", total)
	In         = declare("in", total)    // a value, then the list
	Like       = declare("like", strict) // with backslash as the escape
	LikeEscape = declare("like_escape", strict)
	Guard      = declare("guard", 0) // see Unless
)

// Choices and conversions.
var (
	Case     = declare("case", total) // pairs of a condition and a result, then the ELSE
	Coalesce = declare("coalesce", total)
	Greatest = declare("greatest", total)
	Least    = declare("least", total)
	Cast     = declare("cast", strict)
)

// Arithmetic. A numeric result is rounded to the scale of the call's type.
var (
	Add   = declare("+", strict|total)
	Sub   = declare("-", strict|total)
	Mul   = declare("*", strict|total)
	Div   = declare("/", strict)
	Mod   = declare("%", strict)
	Neg   = declare("negate", strict|total)
	Abs   = declare("abs", strict|total)
	Sign  = declare("sign", strict|total)
	Ceil  = declare("ceil", strict|total)
	Floor = declare("floor", strict|total)
	Round = declare("round", strict|total)
	Trunc = declare("trunc", strict|total)
	Power = declare("power", strict)
	Sqrt  = declare("sqrt", strict)
	Exp   = declare("exp", strict)
	Ln    = declare("ln", strict)
	Log10 = declare("log10", strict)
)

// Text. It compares by bytes, and changes case by Unicode's simple mappings.
var (
	Concat      = declare("||", strict|total)
	ConcatWith  = declare("concat_ws", total)
	Lower       = declare("lower", strict|total)
	Upper       = declare("upper", strict|total)
	Length      = declare("length", strict|total)
	OctetLength = declare("octet_length", strict|total)
	Substring   = declare("substr", strict)
	Left        = declare("left", strict|total)
	Right       = declare("right", strict|total)
	Trim        = declare("btrim", strict|total)
	TrimLeft    = declare("ltrim", strict|total)
	TrimRight   = declare("rtrim", strict|total)
	PadLeft     = declare("lpad", strict|total)
	PadRight    = declare("rpad", strict|total)
	Replace     = declare("replace", strict|total)
	Position    = declare("strpos", strict|total)
	SplitPart   = declare("split_part", strict)
	StartsWith  = declare("starts_with", strict|total)
	Repeat      = declare("repeat", strict)
	MD5         = declare("md5", strict|total)
)

// Dates and times. Only ToLocal and ToInstant know a zone; the rest work on wall clocks.
var (
	ToLocal   = declare("to_local", strict|total)   // timestamptz to timestamp
	ToInstant = declare("to_instant", strict|total) // timestamp to timestamptz
	DateTrunc = declare("date_trunc", strict|total)
	Extract   = declare("extract", strict|total) // a bigint
	MakeDate  = declare("make_date", strict)
)

// Unit is a field of a date, a timestamp or an interval.
type Unit string

// The units.
const (
	Microsecond Unit = "microseconds" // Extract includes the seconds
	Millisecond Unit = "milliseconds"
	Second      Unit = "second"
	Minute      Unit = "minute"
	Hour        Unit = "hour"
	Day         Unit = "day"
	Week        Unit = "week" // starts on Monday
	Month       Unit = "month"
	Quarter     Unit = "quarter"
	Year        Unit = "year"
	Decade      Unit = "decade"
	DayOfWeek   Unit = "dow"
	ISODay      Unit = "isodow"
	DayOfYear   Unit = "doy"
	ISOYear     Unit = "isoyear"
	Epoch       Unit = "epoch" // Extract gives microseconds
)
