package clients_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sutura-proxy/sutura-proxy/conformance"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// TestTools stands in for tools that cannot run here. Each file's statements use the relations, functions
// and constructs with which one tool starts up and browses.
func TestTools(t *testing.T) {
	s := startServers(t)
	paths, err := filepath.Glob("testdata/tools/*.sql")
	must(t, err)
	for _, path := range paths {
		cases, err := conformance.ParseCases(testdata(t, strings.TrimPrefix(path, "testdata/")))
		must(t, err)
		for _, c := range cases {
			t.Run(c.Name, func(t *testing.T) { s.compare(t, asking(c, formatOf(path)), declared[c.Name]...) })
		}
	}
}

// The proxy sends access lists, expression trees and the names of functions under the OIDs of text.
var declared = map[string][]difference{
	"dbeaver-database": {{"datacl 1034\n", "datacl 1009\n"}},
	"dbeaver-schemas":  {{"nspacl 1034\n", "nspacl 1009\n"}},
	"dbeaver-types":    {{"typacl 1034\n", "typacl 1009\n"}, {"typdefaultbin 194\n", "typdefaultbin 25\n"}, {" 24\n", " 25\n"}},
}

func formatOf(path string) int16 {
	if filepath.Base(path) == "npgsql.sql" {
		return pgx.BinaryFormatCode
	}
	return pgx.TextFormatCode
}

func asking(c conformance.Case, format int16) client {
	params := tree.Map(c.Params, func(param *string) []byte { return []byte(*param) })
	return func(t *testing.T, s server) string {
		conn := connect(t, s.url()+"&ssl_renegotiation_limit=0").PgConn() // Power BI sets it at start-up
		var transcript strings.Builder
		if err := transcribe(&transcript, conn.ExecParams(t.Context(), c.SQL, params, nil, nil, []int16{format})); err != nil {
			t.Fatalf("against %s: %v", s.name, err)
		}
		return transcript.String()
	}
}

func transcribe(transcript *strings.Builder, result *pgconn.ResultReader) error {
	for _, field := range result.FieldDescriptions() {
		fmt.Fprintln(transcript, field.Name, field.DataTypeOID)
	}
	for result.NextRow() {
		fmt.Fprintln(transcript, tree.Map(result.Values(), func(cell []byte) string {
			if cell == nil {
				return "NULL"
			}
			return fmt.Sprintf("%q", cell)
		}))
	}
	tag, err := result.Close()
	fmt.Fprintln(transcript, tag)
	return err
}
