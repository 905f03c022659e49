package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// Protocol is a way to send a statement and get its rows.
type Protocol string

// The protocols. In the simple one, parameters travel by PREPARE and EXECUTE.
const (
	Simple         Protocol = "simple"
	ExtendedText   Protocol = "extended-text"
	ExtendedBinary Protocol = "extended-binary"
)

// Protocols lists them all.
var Protocols = []Protocol{Simple, ExtendedText, ExtendedBinary}

// Client is a session with the proxy, or with PostgreSQL.
type Client struct {
	conn  *pgconn.PgConn
	clock pgvalue.Clock
}

func connect(t testing.TB, url string) *Client {
	t.Helper()
	conn, err := pgconn.Connect(t.Context(), url)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return &Client{conn: conn}
}

// Ask sends a case's statement. An error from the server is an answer too, and any other ends the test.
func (c *Client) Ask(t testing.TB, by Protocol, q Case) Answer {
	t.Helper()
	must(t, c.setZone(t.Context(), cmp.Or(q.TimeZone, "UTC")))
	send := c.extended
	if by == Simple {
		send = c.simple
	}
	answer, err := send(t.Context(), by, q)
	if said, ok := errors.AsType[*pgconn.PgError](err); ok {
		answer = Answer{Code: said.Code, Message: said.Message, Hint: said.Hint}
		if name, refused := strings.CutPrefix(said.Detail, "refusal: "); refused {
			answer.Refusal = name
		}
	} else if err != nil {
		t.Fatalf("%v, by the %s protocol, in: %s", err, by, q.SQL)
	}
	return answer
}

// Means asks the reference what a case's answer is.
func (c *Client) Means(t testing.TB, q Case) Answer {
	t.Helper()
	q.SQL = cmp.Or(q.Means, q.SQL)
	return c.Ask(t, ExtendedText, q)
}

func (c *Client) setZone(ctx context.Context, name string) (err error) {
	if c.conn.ParameterStatus("TimeZone") == name {
		return nil
	}
	if c.clock.Zone, err = pgvalue.ParseZone(name); err != nil {
		return err
	}
	return c.conn.Exec(ctx, "set time zone "+Literal(name)).Close()
}

// Literal quotes a text for SQL.
func Literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func (c *Client) simple(ctx context.Context, _ Protocol, q Case) (answer Answer, err error) {
	sql := q.SQL
	if q.Params != nil {
		args := tree.Map(q.Params, func(param *string) string {
			if param == nil {
				return "null"
			}
			return Literal(*param)
		})
		sql = fmt.Sprintf("deallocate all; prepare asked as %s\n; execute asked(%s)", sql, strings.Join(args, ", "))
	}
	results := c.conn.Exec(ctx, sql)
	for err == nil && results.NextResult() {
		answer, err = c.read(results.ResultReader())
	}
	return answer, cmp.Or(results.Close(), err)
}

func (c *Client) extended(ctx context.Context, by Protocol, q Case) (Answer, error) {
	described, err := c.conn.Prepare(ctx, "", q.SQL, nil)
	if err != nil {
		return Answer{}, err
	}
	formats, params := []int16{0}, make([][]byte, len(q.Params))
	if by == ExtendedBinary {
		formats[0] = 1
	}
	for i, param := range q.Params {
		if params[i], err = c.encode(param, described.ParamOIDs[i], by); err != nil {
			return Answer{}, err
		}
	}
	answer, err := c.read(c.conn.ExecPrepared(ctx, "", params, formats, formats))
	answer.Params = append(answer.Params, described.ParamOIDs...)
	return answer, err
}

func (c *Client) encode(param *string, oid uint32, by Protocol) ([]byte, error) {
	switch {
	case param == nil:
		return nil, nil
	case by != ExtendedBinary:
		return []byte(*param), nil
	}
	t, _ := sqltype.FromOID(oid)
	value, err := pgvalue.Parse(t, *param, c.clock)
	if err != nil {
		return nil, err
	}
	return value.Binary(), nil
}

func (c *Client) read(result *pgconn.ResultReader) (answer Answer, err error) {
	fields := result.FieldDescriptions()
	for _, field := range fields {
		answer.Names, answer.Types = append(answer.Names, field.Name), append(answer.Types, field.DataTypeOID)
	}
	for err == nil && result.NextRow() {
		row := make(Row, len(fields))
		for i, cell := range result.Values() {
			if err == nil {
				row[i], err = c.decode(cell, fields[i])
			}
		}
		answer.Rows = append(answer.Rows, row)
	}
	_, closed := result.Close()
	return answer, cmp.Or(closed, err)
}

func (c *Client) decode(cell []byte, field pgconn.FieldDescription) (*string, error) {
	switch {
	case cell == nil:
		return nil, nil
	case field.Format == 0:
		return new(string(cell)), nil
	}
	t, _ := sqltype.FromOID(field.DataTypeOID)
	value, err := pgvalue.DecodeBinary(t, cell)
	if err != nil {
		return nil, err
	}
	return new(value.Format(c.clock.Zone)), nil
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
