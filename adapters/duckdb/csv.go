package duckdb

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// csvOptions leave DuckDB nothing to guess but the line ending: its guesses skip leading rows, take #
// for a comment and ' for a quote. As in PostgreSQL, an empty field is NULL and "" is empty text.
const csvOptions = `header = true, all_varchar = true, skip = 0, comment = '', quote = '"', escape = '"', ` +
	`strict_mode = true, null_padding = false, allow_quoted_nulls = false, hive_partitioning = false`

func readCSV(path string, bind render.Bind) (storage, error) {
	delimiter, err := delimiterOf(path)
	if err != nil {
		return storage{}, unreadable(err)
	}
	from := fmt.Sprintf("read_csv(%s, delim = %s, %s)", bind(pgvalue.Text(path)), bind(pgvalue.Text(delimiter)), csvOptions)
	return storage{from: from, untyped: true}, nil
}

// delimiterOf picks the header's commonest delimiter outside quotes. DuckDB would pick whichever
// makes the rows equally long, and so read a file with one ragged row as a single column.
func delimiterOf(path string) (string, error) {
	const maxHeaderBytes = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	counts, quoted := map[byte]int{}, false
	for header := bufio.NewReader(io.LimitReader(file, maxHeaderBytes)); ; {
		b, err := header.ReadByte()
		switch {
		case errors.Is(err, io.EOF) || !quoted && (b == '\n' || b == '\r'):
			return commonest(counts), nil
		case err != nil:
			return "", err
		case b == '"':
			quoted = !quoted
		case !quoted:
			counts[b]++
		}
	}
}

func commonest(counts map[byte]int) string {
	best := byte(',')
	for _, other := range []byte(";\t|") {
		if counts[other] > counts[best] {
			best = other
		}
	}
	return string(best)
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
		complaint := fmt.Sprintf("%s%s.%s is not %s: ", misfit, strings.Join(t.Name, "."), field.Name, declared)
		return fmt.Sprintf("CASE WHEN %s <> '' THEN coalesce(%s, error(%s || left(%[1]s, 64))) END AS %[4]s",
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
const misfit = "a CSV value of "

func explainMisfit(err error) error {
	failure, ok := errors.AsType[*refusal.Error](err)
	if !ok || failure.Code != refusal.InvalidParameterValue || failure.Cause == nil || !strings.Contains(failure.Cause.Error(), misfit) {
		return err
	}
	return refusal.New(refusal.SourceMismatch, "a value in a CSV file does not fit its column's declared type").
		WithHint("Ask the operator to correct the file or the catalog. The log names the column and the value.").Because(failure.Cause)
}
