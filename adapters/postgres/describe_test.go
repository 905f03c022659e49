package postgres

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

func TestDescribe(t *testing.T) {
	f := newFixture(t, `
		create extension citext; create type mood as enum ('fine');
		create domain amount as numeric(15,2); create domain price as amount;
		create schema "Odd.one"; create sequence counter;
		create table "Odd.one"."a""b" (id bigint, gone int, "Price" price, free numeric, tens numeric(5,-1), wide numeric(50,2),
			v varchar(3), c char(2), n name, ci citext, m mood, at timestamptz(3), list int[], doc jsonb);
		alter table "Odd.one"."a""b" drop gone;
		create view plain as select 1 as one`)
	describe := func(table ...string) (string, error) {
		columns, err := f.Describe(t.Context(), identity.Verification{Login: superuser}, table, adapters.Bounds{})
		var lines strings.Builder
		for _, c := range columns {
			fmt.Fprintf(&lines, "\n%s: %s is %s", c.Name, c.TypeName, c.Type)
		}
		return lines.String(), err
	}
	want := `
id: bigint is bigint
Price: price is numeric(15,2)
free: numeric is numeric
tens: numeric(5,-1) is numeric(6,0)
wide: numeric(50,2) is numeric(50,2)
v: character varying(3) is text
c: character(2) is text
n: name is text
ci: citext is text
m: mood is text
at: timestamp(3) with time zone is timestamp with time zone
list: integer[] is unknown
doc: jsonb is unknown`
	if got, err := describe(f.database, "Odd.one", `a"b`); got != want {
		t.Errorf("got %s, %v", got, err)
	}
	if got, err := describe("plain"); got != "\none: integer is integer" {
		t.Errorf("got %s, %v", got, err)
	}
	for _, table := range [][]string{{"missing"}, {"PLAIN"}, {"counter"}, {"nowhere", "plain"}, {"elsewhere", "public", "plain"}} {
		if _, err := describe(table...); nameOf(err) != refusal.SourceMismatch {
			t.Errorf("%v: got %v", table, err)
		}
	}
}
