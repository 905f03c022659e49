package duckdb

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// csvOptions leave DuckDB nothing to guess: its guesses skip leading rows, take # for a comment and '
// for a quote, and fail without naming a line. As in PostgreSQL, an empty field is NULL and "" is empty text.
const csvOptions = `auto_detect = false, header = true, comment = '', quote = '"', escape = '"', ` +
	`strict_mode = true, null_padding = false, allow_quoted_nulls = false, hive_partitioning = false`

// readCSV leaves out the rows with no value at all, which is how a spreadsheet saves an empty row.
func readCSV(path string, bind render.Bind) (storage, error) {
	h, err := readHeader(path)
	if err != nil {
		return storage{}, err
	}
	var fields, types, named []string
	for i, name := range h.names {
		field := fmt.Sprintf("field%d", i+1)
		fields, types, named = append(fields, field), append(types, field+": 'VARCHAR'"), append(named, field+" AS "+render.Quote(name))
	}
	from := fmt.Sprintf("(SELECT %s FROM read_csv(%s, delim = %s, skip = %d, columns = {%s}, %s) WHERE coalesce(%s) IS NOT NULL)",
		strings.Join(named, ", "), bind(pgvalue.Text(path)), bind(pgvalue.Text(string(h.delimiter))), h.below,
		strings.Join(types, ", "), csvOptions, strings.Join(fields, ", "))
	return storage{from: from, header: h.names}, nil
}

// typedCSV reads a CSV's text as the declared types, and fails on a value that does not fit.
func typedCSV(d *render.Dialect, t *tree.Table, from string, bind render.Bind) string {
	if len(t.Fields) == 0 {
		return from
	}
	columns := tree.Map(t.Fields, func(field tree.Field) string {
		text, declared := "csv."+render.Quote(field.Name), field.Column.T
		if declared.Kind.IsText() {
			return text + " AS " + render.Quote(field.Name)
		}
		complaint := fmt.Sprintf("%s%s.csv, in column %s, is not %s: ", misfit, t.Name[len(t.Name)-1], field.Name, declared)
		return fmt.Sprintf("CASE WHEN %s <> '' THEN coalesce(%s, error(%s || to_json(left(%[1]s, 64))::VARCHAR)) END AS %[4]s",
			text, exactly(d, text, declared), bind(pgvalue.Text(complaint)), render.Quote(field.Name))
	})
	return "(SELECT " + strings.Join(columns, ", ") + " FROM " + from + " AS csv)"
}

// exactly converts text, or gives NULL where a cast would fail, round, or drop a part.
func exactly(d *render.Dialect, text string, t sqltype.Type) string {
	value := "TRY_CAST(" + text + " AS " + d.TypeName(t) + ")"
	pattern := spelling(t)
	if pattern == "" {
		return value
	}
	fits := fmt.Sprintf(`regexp_full_match(%s, '(?i) *(?:%s) *')`, text, pattern)
	if t.Kind.IsFloat() { // a cast turns 1e999 into infinity
		fits += fmt.Sprintf(" AND (isfinite(%s) OR NOT regexp_matches(%s, '[0-9]'))", value, text)
	}
	return "CASE WHEN " + fits + " THEN " + value + " END"
}

// spelling matches the texts that DuckDB's cast reads without loss. It is empty if the cast is strict already.
func spelling(t sqltype.Type) string {
	const (
		date     = `\d{4}-\d\d?-\d\d?`
		clock    = `[ T]\d\d?:\d\d(?::\d\d(?:\.\d{1,6}0*)?)?`
		offset   = `Z|[+-]\d\d(?::?\d\d)?`
		infinity = `|-?infinity`
	)
	switch t.Kind {
	case sqltype.Int2, sqltype.Int4, sqltype.Int8:
		return `[+-]?\d+(?:\.0+)?`
	case sqltype.Numeric:
		return fmt.Sprintf(`[+-]?(?:\d+\.?0*|\d*\.\d{0,%d}0*)`, t.Scale)
	case sqltype.Float4, sqltype.Float8:
		return `[+-]?(?:[\d.]+(?:e[+-]?\d+)?|inf|infinity|nan)`
	case sqltype.Date:
		return date + infinity
	case sqltype.Timestamp:
		return date + `(?:` + clock + `)?` + infinity
	case sqltype.Timestamptz:
		return date + `(?:` + clock + `(?:` + offset + `)?)?` + infinity
	case sqltype.Unknown, sqltype.Bool, sqltype.Varchar, sqltype.Text, sqltype.UUID, sqltype.Interval:
	}
	return ""
}

// misfit starts the message that typedCSV's SQL raises.
const misfit = "a value of "

var (
	misfitMessage = regexp.MustCompile(`^Invalid Input Error: (` + misfit + `(?s:.*))`)
	// badRowMessage leaves out DuckDB's advice, which is about options that a config does not have.
	badRowMessage = regexp.MustCompile(`^Invalid Input Error: CSV Error on Line: (\d+)(?s:(.*?))\s*\nPossible (?s:.*)\n +file = (.*)`)
)

// explainCSV says, on one line, what is wrong with a file.
func explainCSV(err error) error {
	failure, ok := errors.AsType[*refusal.Error](err)
	if !ok || failure.Cause == nil {
		return err
	}
	if found := badRowMessage.FindStringSubmatch(failure.Cause.Error()); found != nil {
		return malformed(fmt.Errorf("%s:%s: %s", found[3], found[1], lineEnd.ReplaceAllString(strings.TrimSpace(found[2]), "; ")))
	}
	if strings.HasPrefix(failure.Cause.Error(), "Invalid Input Error: The CSV Parser state machine") {
		return malformed(errors.New("its lines do not all end the same way, or it has a stray quote"))
	}
	if found := misfitMessage.FindStringSubmatch(failure.Cause.Error()); found != nil {
		return refusal.New(refusal.SourceMismatch, "a value in a CSV file does not fit its column's declared type").
			WithHint("Ask the operator to correct the file or the catalog. The log names the column and the value.").Because(errors.New(found[1]))
	}
	return err
}
