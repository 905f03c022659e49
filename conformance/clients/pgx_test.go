package clients_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	byRegion = "select region, sum(revenue) from orders group by 1 order by 1"
	question = `
		select placed_at, packed_at, gift, batch, min(order_date) as first, max(priority) as priority, max(region) as region,
		       sum(revenue) as revenue, count(distinct customers) as customers, avg(average_price) as average
		from orders where order_date >= $1 and status = any($2) and priority <= $3 and region <> $4 and gift = $5
		group by 1, 2, 3, 4 having sum(revenue) > $6 order by 1, 2, 3, 4 limit $7`
)

func TestPgx(t *testing.T) {
	s := startServers(t)
	for _, mode := range []string{"cache_statement", "cache_describe", "describe_exec", "exec", "simple_protocol"} {
		t.Run(mode, func(t *testing.T) {
			s.compare(t, cancelling(func(t *testing.T, s server, cue io.Reader) string {
				c := &pgxClient{t: t, conn: connect(t, s.url()+"&default_query_exec_mode="+mode)}
				c.browse()
				c.prepare()
				c.page()
				c.cancel(cue)
				return c.transcript.String()
			}))
		})
	}
}

func connect(t *testing.T, url string) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

type pgxClient struct {
	t          *testing.T
	conn       *pgx.Conn
	transcript strings.Builder
}

func (c *pgxClient) browse() {
	c.ask("select table_name, table_type from information_schema.tables where table_schema = $1 order by 1", "public")
	c.ask("select attname, atttypid, attnotnull from pg_attribute where attrelid = $1::text::regclass and attnum > 0 order by attnum", "orders")
}

func (c *pgxClient) prepare() {
	_, err := c.conn.Prepare(c.t.Context(), "question", question)
	must(c.t, err)
	args := []any{time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC), []string{"open", "paid"}, 4, "Côte d'Azur", false, 10.5, 2}
	c.ask("question", args...)
	c.ask(question, args...)
	var batch pgx.Batch
	batch.Queue(question, args...).Query(c.show)
	batch.Queue(byRegion).Query(c.show)
	must(c.t, c.conn.SendBatch(c.t.Context(), &batch).Close())
}

func (c *pgxClient) page() {
	c.ask("begin read only")
	c.ask("declare days cursor for select order_date, sum(revenue) from orders where priority < $1 group by 1 order by 1", 5)
	for range 3 {
		c.ask("fetch 90 from days")
	}
	c.ask("commit")
}

func (c *pgxClient) cancel(cue io.Reader) {
	sent := make(chan error, 1)
	go func() {
		_, err := cue.Read(make([]byte, 1))
		sent <- errors.Join(err, c.conn.PgConn().CancelRequest(c.t.Context()))
	}()
	_, err := c.conn.Exec(c.t.Context(), "select sum(total) from stuck")
	if said, _ := errors.AsType[*pgconn.PgError](err); said == nil || said.Code != "57014" {
		c.t.Fatalf("want a cancelled statement, got %v", err)
	}
	must(c.t, <-sent)
	c.ask(byRegion)
}

func (c *pgxClient) ask(sql string, args ...any) {
	c.t.Helper()
	rows, err := c.conn.Query(c.t.Context(), sql, args...)
	must(c.t, err)
	must(c.t, c.show(rows))
}

func (c *pgxClient) show(rows pgx.Rows) error {
	values, err := pgx.CollectRows(rows, pgx.RowToMap)
	for _, row := range values {
		fmt.Fprintln(&c.transcript, row)
	}
	fmt.Fprintln(&c.transcript, rows.CommandTag())
	return err
}
