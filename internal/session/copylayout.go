package session

import (
	"slices"
	"strings"

	pg_query "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

type copyFormat string

const (
	copyText   copyFormat = "text"
	copyCSV    copyFormat = "csv"
	copyBinary copyFormat = "binary"
)

// copyOptions lists what each format can be given.
var copyOptions = map[copyFormat][]string{
	copyBinary: {"format", "encoding"},
	copyText:   {"format", "encoding", "delimiter", "null", "header"},
	copyCSV:    {"format", "encoding", "delimiter", "null", "header", "quote", "escape", "force_quote"},
}

// copyLayout is how COPY writes its rows.
type copyLayout struct {
	columns                  []semantic.Column
	format                   copyFormat
	header                   bool
	null                     string
	delimiter, quote, escape byte
	forceQuote               []bool // one for each column
}

func newCopyLayout(list []*pg_query.Node, columns []semantic.Column) (copyLayout, error) {
	options := map[string]*pg_query.DefElem{}
	for _, item := range list {
		option := item.GetDefElem()
		if options[option.Defname] != nil {
			return copyLayout{}, refusal.Mistake(refusal.SyntaxError, "conflicting or redundant options")
		}
		options[option.Defname] = option
	}
	l, err := defaultLayout(options["format"], columns)
	if err != nil {
		return copyLayout{}, err
	}
	for _, item := range list {
		if err := l.apply(item.GetDefElem()); err != nil {
			return copyLayout{}, err
		}
	}
	if options["escape"] == nil {
		l.escape = l.quote
	}
	return l, l.check()
}

func defaultLayout(format *pg_query.DefElem, columns []semantic.Column) (copyLayout, error) {
	l := copyLayout{columns: columns, format: copyText, null: `\N`, delimiter: '\t', forceQuote: make([]bool, len(columns))}
	if format != nil {
		l.format = copyFormat(optionText(format))
	}
	if copyOptions[l.format] == nil {
		return copyLayout{}, refusal.Mistake(refusal.InvalidParameterValue, "COPY format %q not recognized", l.format)
	}
	if l.format == copyCSV {
		l.null, l.delimiter, l.quote = "", ',', '"'
	}
	return l, nil
}

func (l *copyLayout) apply(option *pg_query.DefElem) (err error) {
	if !slices.Contains(copyOptions[l.format], option.Defname) {
		return refusal.New(refusal.SQLNotSupported, "COPY option %s is not supported in %s format", strings.ToUpper(option.Defname), l.format)
	}
	setting := Setting{Name: option.Defname, Value: optionText(option)}
	switch option.Defname {
	case "encoding":
		_, err = clientEncoding(setting)
	case "null":
		l.null = setting.Value
	case "header":
		var on string
		on, err = boolean(setting)
		l.header = on == "on"
	case "delimiter":
		l.delimiter, err = oneByte(setting)
	case "quote":
		l.quote, err = oneByte(setting)
	case "escape":
		l.escape, err = oneByte(setting)
	case "force_quote":
		err = l.force(option.Arg)
	}
	return err
}

func oneByte(option Setting) (byte, error) {
	if len(option.Value) != 1 {
		return 0, refusal.Mistake(refusal.FeatureNotSupported, "COPY %s must be a single one-byte character", option.Name)
	}
	return option.Value[0], nil
}

func (l *copyLayout) force(columns *pg_query.Node) error {
	if columns.GetAStar() != nil {
		l.forceQuote = slices.Repeat([]bool{true}, len(l.columns))
		return nil
	}
	if columns.GetList() == nil {
		return refusal.Mistake(refusal.InvalidParameterValue, `argument to option "force_quote" must be a list of column names`)
	}
	for _, item := range columns.GetList().Items {
		name := literalText(item)
		i := slices.IndexFunc(l.columns, func(c semantic.Column) bool { return c.Name == name })
		if i < 0 {
			return refusal.Mistake(refusal.UndefinedColumn, "column %q does not exist", name)
		}
		l.forceQuote[i] = true
	}
	return nil
}

// check refuses a layout whose output could not be read back.
func (l *copyLayout) check() error {
	var fault string
	switch {
	case strings.ContainsAny(string(l.delimiter)+l.null, "\r\n"):
		fault = "COPY delimiter and null representation cannot use newline or carriage return"
	case l.format == copyText && strings.IndexByte(`\.abcdefghijklmnopqrstuvwxyz0123456789`, l.delimiter) >= 0:
		fault = "COPY delimiter cannot be a backslash, a period, a lower-case letter or a digit"
	case l.delimiter == l.quote:
		fault = "COPY delimiter and quote must be different"
	case strings.ContainsAny(l.null, string([]byte{l.delimiter, l.quote})):
		fault = "COPY delimiter and quote must not appear in the NULL specification"
	default:
		return nil
	}
	return refusal.Mistake(refusal.InvalidParameterValue, "%s", fault)
}
