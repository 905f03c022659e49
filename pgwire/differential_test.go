package pgwire_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/sutura-proxy/sutura-proxy/compose"
)

// pair is a session with the proxy and one with PostgreSQL.
type pair struct{ proxy, postgres *client }

func (p *proxy) pair(t *testing.T) pair {
	reference := dial(t, fmt.Sprint("127.0.0.1:", compose.Postgres(t).Port))
	expectAmong(t, reference.login(startup(pgproto3.ProtocolVersion30), ""), "Z I")
	return pair{p.connect(t), reference}
}

func (p pair) agree(t *testing.T, name string, request ...pgproto3.FrontendMessage) {
	t.Helper()
	p.proxy.failure.Message = ""
	got, want := strings.Join(p.proxy.ask(request...), " | "), strings.Join(p.postgres.ask(request...), " | ")
	if got != want {
		t.Errorf("%s\n got %s %s\nwant %s", name, got, p.proxy.failure.Message, want)
	}
}

func TestConversationsMatchPostgreSQL(t *testing.T) {
	script, err := os.ReadFile("testdata/conversations.sql")
	check(t, err)
	p := startProxy(t)
	for _, paragraph := range strings.Split(strings.TrimSpace(string(script)), "\n\n# ")[1:] {
		lines := strings.Split(paragraph, "\n")
		t.Run(lines[0]+"/simple", func(t *testing.T) {
			both := p.pair(t)
			for _, sql := range lines[1:] {
				both.agree(t, sql, &pgproto3.Query{String: sql})
			}
		})
		t.Run(lines[0]+"/extended", func(t *testing.T) {
			both := p.pair(t)
			for _, sql := range lines[1:] {
				both.agree(t, sql, synced(extended(sql))...)
			}
		})
	}
}

func TestExtendedProtocolMatchesPostgreSQL(t *testing.T) {
	type (
		parse    = pgproto3.Parse
		bind     = pgproto3.Bind
		describe = pgproto3.Describe
		execute  = pgproto3.Execute
		release  = pgproto3.Close
	)
	const five = "select n from generate_series(1, 5) n order by n"
	rounds := map[string][]messages{
		"describe without execute": {
			{&parse{Name: "s", Query: "select $1::int + 1 as n, $2::text as s"}, &describe{ObjectType: 'S', Name: "s"}},
			{&parse{Query: "begin"}, &describe{ObjectType: 'S'}},
			{&parse{Query: ""}, &describe{ObjectType: 'S'}},
			{&parse{Query: "show timezone"}, &describe{ObjectType: 'S'}},
			{&parse{Query: five + " limit $1"}, &describe{ObjectType: 'S'}},
			{&parse{Query: "select 1 where 1 = any($1)"}, &describe{ObjectType: 'S'}},
			{&parse{Query: "select $1::text", ParameterOIDs: []uint32{1042, 23}}, &describe{ObjectType: 'S'}},
			{&parse{Query: "select $2::int"}},
		},
		"formats": {
			{
				&parse{Name: "s", Query: "select $1::int as a, $2::text as b, $3::bigint as c, 12.50 as d"},
				&bind{
					PreparedStatement: "s", Parameters: [][]byte{{0, 0, 1, 0}, {}, nil},
					ParameterFormatCodes: []int16{1, 0, 1}, ResultFormatCodes: []int16{0, 1, 0, 1},
				},
				&describe{ObjectType: 'P'}, &execute{},
			},
			{&bind{PreparedStatement: "s", Parameters: [][]byte{[]byte("7"), nil, []byte("8")}, ResultFormatCodes: []int16{1}}, &execute{}},
			{&bind{PreparedStatement: "s", Parameters: [][]byte{[]byte("x"), nil, nil}}},
			{&bind{PreparedStatement: "s", Parameters: [][]byte{nil, {0xff}, nil}}},
			{&bind{PreparedStatement: "s", Parameters: [][]byte{nil}}},
			{&bind{PreparedStatement: "s", Parameters: [][]byte{nil, nil, nil}, ParameterFormatCodes: []int16{0, 0}}},
			{&bind{PreparedStatement: "s", Parameters: [][]byte{nil, nil, nil}, ResultFormatCodes: []int16{0, 0}}},
		},
		"pipelines": {
			slices.Concat(extended("select 1"), extended("select $1::int", "2")),
			slices.Concat(extended("select 1"), extended("select 1/0"), extended("select 2"), messages{&pgproto3.Query{String: "select 3"}}),
			slices.Concat(extended("set application_name = 'lost'"), extended("selec"), extended("commit")),
			slices.Concat(extended("select 1"), extended("set local application_name = 'brief'"), extended("show application_name")),
			slices.Concat(extended("select 1"), extended("discard all")),
			slices.Concat(extended("begin"), extended("select 1/0"), extended("rollback")),
			extended("select 1"),
			{&parse{Query: ""}},
			slices.Concat(extended("rollback"), extended("select 1")),
		},
		"names": {
			{&parse{Name: "s", Query: "select 1"}, &parse{Name: "s", Query: "select 2"}},
			extended("execute s"),
			{&bind{PreparedStatement: "missing"}},
			{&describe{ObjectType: 'S', Name: "missing"}},
			{&describe{ObjectType: 'P', Name: "missing"}},
			{&describe{ObjectType: 'X'}},
			{&execute{Portal: "missing"}},
			{&bind{DestinationPortal: "p", PreparedStatement: "s"}, &bind{DestinationPortal: "p", PreparedStatement: "s"}},
			{&release{ObjectType: 'S', Name: "missing"}, &release{ObjectType: 'P', Name: "missing"}},
			{&bind{PreparedStatement: "s"}, &release{ObjectType: 'S', Name: "s"}, &execute{}, &bind{PreparedStatement: "s"}},
			{&parse{Query: "unlisten *"}, &bind{}, &execute{}, &execute{}},
			{&parse{Query: "select '\xff'"}},
		},
		"suspended portals": {
			{&parse{Name: "s", Query: five}, &bind{PreparedStatement: "s"}, &execute{MaxRows: 2}, &execute{MaxRows: 3}, &execute{MaxRows: 1}, &execute{}},
			{&bind{PreparedStatement: "s"}, &execute{}, &execute{}},
			{&bind{DestinationPortal: "p", PreparedStatement: "s"}, &execute{Portal: "p", MaxRows: 1}},
			{&execute{Portal: "p"}},
			append(extended("begin"), &bind{DestinationPortal: "p", PreparedStatement: "s", ResultFormatCodes: []int16{1}}, &execute{Portal: "p", MaxRows: 1}),
			append(extended("select 7"), &execute{Portal: "p", MaxRows: 2}),
			extended("fetch p"),
			slices.Concat(messages{&bind{DestinationPortal: "q", PreparedStatement: "s"}}, extended("move 3 q"), messages{&execute{Portal: "q"}}),
			extended("select 1/0"),
			{&execute{Portal: "p"}},
			{&describe{ObjectType: 'P', Name: "p"}},
			{&describe{ObjectType: 'S', Name: "s"}},
		},
		"cursors": {
			slices.Concat(extended("begin"), extended("declare c cursor for select n from generate_series(1, 9) n where n > $1 order by n", "2")),
			{&parse{Query: "fetch 3 c"}, &describe{ObjectType: 'S'}, &bind{ResultFormatCodes: []int16{1}}, &execute{MaxRows: 2}, &execute{}},
			{&describe{ObjectType: 'P', Name: "c"}, &execute{Portal: "c", MaxRows: 1}},
			{&parse{Query: "fetch all c"}, &bind{}, &execute{MaxRows: 1}, &release{ObjectType: 'P', Name: "c"}, &execute{}},
		},
		"many batches": {
			slices.Concat(extended("begin"), extended("declare c scroll cursor for select n from generate_series(1, 20000) n order by n")),
			extended("move 8190 c"), extended("fetch 5 c"), extended("fetch backward 5 c"), extended("fetch last c"),
			extended("select n, 'row ' || n::text as s from generate_series(1, 20000) n order by n"),
		},
	}
	p := startProxy(t)
	for name, conversation := range rounds {
		t.Run(name, func(t *testing.T) {
			both := p.pair(t)
			for i, round := range conversation {
				both.agree(t, fmt.Sprint("round ", i), synced(round)...)
			}
		})
	}
}

func TestFlushSendsWithoutSync(t *testing.T) {
	c := startProxy(t).connect(t)
	c.send(append(extended("select 1 as n"), &pgproto3.Flush{})...)
	expect(t, c.until("C"), "ParseComplete", "BindComplete", "T n:23/4/0", `D "1"`, "C SELECT 1")
	c.send(&pgproto3.Parse{Query: "selec"}, &pgproto3.Flush{})
	expect(t, c.until("ERROR"), "ERROR 42601")
	expect(t, c.ask(&pgproto3.Sync{}), "Z I")
}

func TestNegotiationMatchesPostgreSQL(t *testing.T) {
	p := startProxy(t)
	// The values of the settings, and whether a password is asked for, are each server's own.
	shape := func(seen []string) (kept []string) {
		for _, message := range seen {
			if name, _, _ := strings.Cut(message, "="); name != "AuthenticationCleartextPassword" {
				kept = append(kept, name)
			}
		}
		slices.Sort(kept)
		return kept
	}
	for _, greeting := range []*pgproto3.StartupMessage{
		startup(3 << 16), startup(3<<16 | 2), startup(3<<16 | 9), startup(3<<16, "_pq_.compression", "on"),
		startup(4 << 16), startup(3<<16, "user", ""),
	} {
		want := dial(t, fmt.Sprint("127.0.0.1:", compose.Postgres(t).Port)).login(greeting, "")
		expect(t, shape(dial(t, p.address).login(greeting, token)), shape(want)...)
	}
}
