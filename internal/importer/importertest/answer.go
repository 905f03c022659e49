package importertest

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// ask returns a statement's rows as sorted lines of text.
func ask(ctx context.Context, conn *pgx.Conn, sql string) ([]string, error) {
	result := conn.PgConn().ExecParams(ctx, sql, nil, nil, nil, nil).Read()
	lines := tree.Map(result.Rows, func(row [][]byte) string { return strings.Join(tree.Map(row, cell), " | ") })
	slices.Sort(lines)
	return lines, result.Err
}

// cell spells a value the same whatever its type: 2.50 as 2.5, and a midnight as its date.
func cell(value []byte) string {
	if value == nil {
		return "NULL"
	}
	if number, err := strconv.ParseFloat(string(value), 64); err == nil {
		return strconv.FormatFloat(number, 'g', 12, 64)
	}
	return strings.TrimSuffix(strings.TrimSuffix(string(value), "+00"), " 00:00:00")
}

// refusalOf is empty for an error that is no refusal.
func refusalOf(err error) string {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return ""
	}
	if words := strings.Fields(failure.Detail); len(words) > 1 && words[0] == "refusal:" {
		return words[1]
	}
	return ""
}
