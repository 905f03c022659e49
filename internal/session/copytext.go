package session

import (
	"slices"
	"strings"
)

// appendRow writes one line of the text or CSV format.
func (l *copyLayout) appendRow(line []byte, row Row) []byte {
	for i, cell := range row.Cells() {
		line = l.appendCell(line, i, cell, l.forceQuote[i])
	}
	return append(line, '\n')
}

func (l *copyLayout) appendHeader(line []byte) []byte {
	for i, column := range l.columns {
		line = l.appendCell(line, i, []byte(column.Name), false)
	}
	return append(line, '\n')
}

func (l *copyLayout) appendCell(line []byte, i int, cell []byte, forceQuote bool) []byte {
	if i > 0 {
		line = append(line, l.delimiter)
	}
	switch {
	case cell == nil:
		return append(line, l.null...)
	case l.format == copyText:
		return l.appendEscaped(line, cell)
	case forceQuote || l.needsQuotes(cell):
		return l.appendQuoted(line, cell)
	default:
		return append(line, cell...)
	}
}

func (l *copyLayout) appendEscaped(line, cell []byte) []byte {
	const controls, letters = "\b\t\n\v\f\r", "btnvfr"
	for _, b := range cell {
		switch {
		case b >= '\b' && b <= '\r':
			line = append(line, '\\', letters[strings.IndexByte(controls, b)])
		case b == '\\' || b == l.delimiter:
			line = append(line, '\\', b)
		default:
			line = append(line, b)
		}
	}
	return line
}

// needsQuotes also guards a value that would read as NULL, or as the end of the data.
func (l *copyLayout) needsQuotes(cell []byte) bool {
	return string(cell) == l.null || (len(l.columns) == 1 && string(cell) == `\.`) ||
		slices.ContainsFunc(cell, func(b byte) bool { return b == l.delimiter || b == l.quote || b == '\n' || b == '\r' })
}

func (l *copyLayout) appendQuoted(line, cell []byte) []byte {
	line = append(line, l.quote)
	for _, b := range cell {
		if b == l.quote || b == l.escape {
			line = append(line, l.escape)
		}
		line = append(line, b)
	}
	return append(line, l.quote)
}
