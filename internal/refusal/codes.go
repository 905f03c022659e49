package refusal

// Code is a SQLSTATE.
type Code string

// The SQLSTATEs of mistakes, under PostgreSQL's names.
const (
	ProtocolViolation         Code = "08P01"
	FeatureNotSupported       Code = "0A000"
	CardinalityViolation      Code = "21000"
	DataException             Code = "22000"
	NumericValueOutOfRange    Code = "22003"
	InvalidDatetimeFormat     Code = "22007"
	DatetimeFieldOverflow     Code = "22008"
	DivisionByZero            Code = "22012"
	InvalidRowCountInLimit    Code = "2201W"
	InvalidRowCountInOffset   Code = "2201X"
	CharacterNotInRepertoire  Code = "22021"
	InvalidParameterValue     Code = "22023"
	InvalidEscapeSequence     Code = "22025"
	InvalidTextRepresentation Code = "22P02"
	InvalidBinary             Code = "22P03"
	InvalidAuthorization      Code = "28000"
	InvalidPassword           Code = "28P01"
	SyntaxError               Code = "42601"
	AmbiguousColumn           Code = "42702"
	UndefinedColumn           Code = "42703"
	UndefinedObject           Code = "42704"
	DuplicateAlias            Code = "42712"
	AmbiguousFunction         Code = "42725"
	GroupingError             Code = "42803"
	DatatypeMismatch          Code = "42804"
	WrongObjectType           Code = "42809"
	CannotCoerce              Code = "42846"
	UndefinedFunction         Code = "42883"
	UndefinedTable            Code = "42P01"
	UndefinedParameter        Code = "42P02"
	InvalidColumnReference    Code = "42P10"
	IndeterminateDatatype     Code = "42P18"
	WindowingError            Code = "42P20"
	QueryCanceled             Code = "57014"
	InternalError             Code = "XX000"
)
