package conformance

import (
	"encoding/csv"
	"os/exec"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

const textOID, exactOID, floatOID = pgtype.TextOID, pgtype.NumericOID, pgtype.Float8OID

var benchmarkQueries = []struct {
	number int
	sql    string
	types  []uint32
}{
	{1, `select return_flag, line_status, sum(quantity), sum(base_price), sum(net_revenue), sum(charge),
	       avg(avg_quantity), avg(avg_price), avg(avg_discount), count(*)
	     from lineitems where ship_date <= date '1998-12-01' - interval '90' day group by 1, 2 order by 1, 2`,
		[]uint32{textOID, textOID, exactOID, exactOID, exactOID, exactOID, floatOID, floatOID, floatOID, exactOID}},
	{6, `select sum(discounts) from lineitems
	     where ship_date >= date '1994-01-01' and ship_date < date '1994-01-01' + interval '1' year
	       and discount_rate between 0.06 - 0.01 and 0.06 + 0.01 and line_quantity < 24`,
		[]uint32{exactOID}},
	{14, `select 100.00 * measure(promo_share) from lineitems
	      where ship_date >= date '1995-09-01' and ship_date < date '1995-09-01' + interval '1' month`,
		[]uint32{floatOID}},
}

// TestBenchmarkAnswers asks through psql, with the line items in PostgreSQL and the parts in a Parquet file.
func TestBenchmarkAnswers(t *testing.T) {
	t.Parallel()
	d := stored("benchmark", 0.01)
	if testAll {
		d.Scale = 1
	}
	url, data := Mixed.Place(t, d).Serve(t, Options{}).URL(t), d.Generate(t)
	defer data.Close()
	for _, q := range benchmarkQueries {
		want, err := data.Answer(t.Context(), q.number)
		must(t, err)
		if err := (Case{Ordered: true}).Check(answerOf(q.types, psql(t, url, q.sql)), answerOf(q.types, want)); err != nil {
			t.Errorf("query %d at scale %g: %v", q.number, d.Scale, err)
		}
	}
}

func psql(t *testing.T, url, sql string) [][]string {
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), compose.Postgres(t).Psql, "--no-psqlrc", "--csv", "--tuples-only", "--command", sql, url)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("psql: %v: %s", err, &complaints)
	}
	rows, err := csv.NewReader(strings.NewReader(string(output))).ReadAll()
	must(t, err)
	return rows
}

func answerOf(types []uint32, rows [][]string) Answer {
	return Answer{Types: types, Rows: tree.Map(rows, func(cells []string) Row {
		return tree.Map(cells, func(cell string) *string { return &cell })
	})}
}
