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

// The SQLSTATEs of a session and its connection.
const (
	SuccessfulCompletion         Code = "00000"
	Warning                      Code = "01000"
	ConnectionFailure            Code = "08006"
	ActiveTransaction            Code = "25001"
	NoActiveTransaction          Code = "25P01"
	InFailedTransaction          Code = "25P02"
	InvalidStatementName         Code = "26000"
	InvalidCursorName            Code = "34000"
	InvalidSavepoint             Code = "3B001"
	DuplicateCursor              Code = "42P03"
	DuplicatePreparedStatement   Code = "42P05"
	InvalidCursorDefinition      Code = "42P11"
	ProgramLimitExceeded         Code = "54000"
	ObjectNotInPrerequisiteState Code = "55000"
	CantChangeRuntimeParam       Code = "55P02"
	AdminShutdown                Code = "57P01"
	IOError                      Code = "58030"
)
