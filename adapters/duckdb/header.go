package duckdb

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// header is the first row of a CSV file that holds anything.
type header struct {
	below     int // how many empty rows
	delimiter rune
	names     []string
}

const maxHeaderBytes = 256 << 10

var (
	firstRow = regexp.MustCompile(`^\x{feff}?((?:[ ,;\t|]*[\r\n])*)((?:"[^"]*"|[^\r\n])*)`)
	lineEnd  = regexp.MustCompile(`\r\n?|\n`)
	inQuotes = regexp.MustCompile(`"[^"]*"`)
)

func readHeader(path string) (header, error) {
	file, err := os.Open(path)
	if err != nil {
		return header{}, unreadable(err)
	}
	start, err := io.ReadAll(io.LimitReader(file, maxHeaderBytes))
	if err := errors.Join(err, file.Close()); err != nil {
		return header{}, unreadable(err)
	}
	found := firstRow.FindSubmatch(start)
	if pgvalue.CheckText(found[2]) != nil {
		return header{}, malformed(fmt.Errorf("%s is not UTF-8 text", path))
	}
	h := header{below: len(lineEnd.FindAll(found[1], -1)), delimiter: delimiterOf(string(found[2]))}
	reader := csv.NewReader(strings.NewReader(string(found[2])))
	reader.Comma, reader.LazyQuotes = h.delimiter, true
	names, err := reader.Read()
	if err != nil {
		return header{}, malformed(fmt.Errorf("%s has no header", path))
	}
	h.names = distinct(names)
	return h, nil
}

// delimiterOf picks the header's commonest delimiter outside quotes. DuckDB would pick whichever
// makes the rows equally long, and so read a file with one ragged row as a single column.
func delimiterOf(row string) rune {
	row, best := inQuotes.ReplaceAllString(row, ""), ','
	for _, other := range ";\t|" {
		if strings.Count(row, string(other)) > strings.Count(row, string(best)) {
			best = other
		}
	}
	return best
}

// distinct adds its position to each name that is blank or repeated, so that no column stands in for another.
func distinct(written []string) []string {
	names, uses := make([]string, len(written)), map[string]int{"": 1}
	for i, name := range written {
		names[i] = strings.TrimSpace(name)
		uses[strings.ToLower(names[i])]++
	}
	for i, name := range names {
		if uses[strings.ToLower(name)] > 1 {
			names[i] = strings.TrimSpace(fmt.Sprintf("%s (column %d)", name, i+1))
		}
	}
	return names
}

func malformed(cause error) error {
	return refusal.New(refusal.SourceMismatch, "a CSV file of the source is malformed").Because(cause)
}
