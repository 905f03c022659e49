package demo

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/jackc/pgx/v5/pgconn"
)

const question = `SELECT region, net_revenue, (100 * promo_share)::numeric(5,2) AS promo_percent
FROM lineitems
WHERE ship_date >= '1995-01-01' AND ship_date < '1996-01-01'
ORDER BY region`

const tourText = `TPC-H data is in three sources: sales (a DuckDB file), crm (Parquet files) and parts (CSV files).
The config, the catalog and the audit log are with them, in %s

One question, over PostgreSQL's protocol:

%s;

%s
Its legs (EXPLAIN also shows the SQL of each):

%s
Ask your own, such as SELECT nation, revenue, customers FROM orders; the password is a token:

  psql '%s'

Serving until Ctrl-C.
`

// tour asks the question as any client would, and tells the reader how to ask the next.
func tour(ctx context.Context, login, folder string, out io.Writer) error {
	answer, err := ask(ctx, login, question)
	if err != nil {
		return fmt.Errorf("asking the demo's question: %w", err)
	}
	plan, err := ask(ctx, login, "EXPLAIN "+question)
	if err != nil {
		return fmt.Errorf("explaining the demo's question: %w", err)
	}
	// EXPLAIN indents each step's SQL, which would fill the screen.
	plan.Rows = slices.DeleteFunc(plan.Rows, func(row [][]byte) bool { return bytes.HasPrefix(row[0], []byte(" ")) })
	_, err = fmt.Fprintf(out, tourText, folder, question, answer.table(), plan.lines(), login)
	return err
}

type reply struct {
	*pgconn.Result
	notices []string
}

func ask(ctx context.Context, login, statement string) (reply, error) {
	var r reply
	config, err := pgconn.ParseConfig(login)
	if err != nil {
		return r, err
	}
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { r.notices = append(r.notices, notice.Message) }
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return r, err
	}
	defer func() { _ = conn.Close(ctx) }()
	r.Result = conn.ExecParams(ctx, statement, nil, nil, nil, nil).Read()
	return r, r.Err
}

// table aligns the columns under their names, with the notices below.
func (r reply) table() string {
	var names []string
	for _, field := range r.FieldDescriptions {
		names = append(names, field.Name)
	}
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	_, _ = fmt.Fprintf(columns, "  %s\n%s", strings.Join(names, "\t"), r.lines())
	_ = columns.Flush() // a Builder cannot fail
	for _, notice := range r.notices {
		text.WriteString("\nNOTICE: " + notice + "\n")
	}
	return text.String()
}

// lines writes the rows indented, with tabs between their cells.
func (r reply) lines() string {
	var text strings.Builder
	for _, row := range r.Rows {
		fmt.Fprintf(&text, "  %s\n", bytes.Join(row, []byte("\t")))
	}
	return text.String()
}
