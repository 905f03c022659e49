package rows_test

import (
	"bytes"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

func TestFacesAndArraysEncodeAsInPostgreSQL(t *testing.T) {
	conn := compose.Postgres(t).Connect(t, "postgres").PgConn()
	array := func(k sqltype.Kind) sqltype.Type { return sqltype.ArrayOf(sqltype.Of(k)) }
	for typ, texts := range map[sqltype.Type][]string{
		sqltype.OID.Type():                   {"0", "4294967295", "-1", " 0x10", "010"},
		sqltype.Char.Type():                  {"", "rv", "é", `\101`},
		sqltype.Name.Type():                  {"", "pg_class", string(bytes.Repeat([]byte("é"), 40))},
		sqltype.JSON.Type():                  {`{"a": [1]}`},
		sqltype.ArrayOf(sqltype.OID.Type()):  {"{}", "{1,NULL,4294967295}"},
		sqltype.ArrayOf(sqltype.Char.Type()): {`{i,"",o}`},
		sqltype.ArrayOf(sqltype.Name.Type()): {`{a,"b c"}`},
		array(sqltype.Bool):                  {"{t,f}"},
		array(sqltype.Numeric):               {"{1.50,2,NULL}"},
		array(sqltype.Timestamptz):           {`{"2020-01-01 10:00+02"}`},
		array(sqltype.Interval):              {`{"1 year 2 hours"}`},
	} {
		for _, text := range texts {
			want := conn.ExecParams(t.Context(), "select $1, $1", [][]byte{[]byte(text)}, []uint32{typ.OID()}, nil, []int16{0, 1}).Read()
			v, err := pgvalue.Parse(typ, text, pgvalue.Clock{})
			if err != nil || want.Err != nil {
				t.Fatal(typ, text, err, want.Err)
			}
			types := []sqltype.Type{v.Type, v.Type}
			batch, err := rows.FromValues(types, [][]pgvalue.Value{{v, v}})
			if err != nil {
				t.Fatal(typ, text, err)
			}
			encoder := rows.NewEncoder(types, rows.Encoding{Formats: []rows.Format{rows.Text, rows.Binary}})
			encoder.Reset(batch)
			if got := encoder.AppendRow(nil, 0); !bytes.Equal(got, rows.AppendCells(nil, want.Rows[0])) {
				t.Errorf("%s %q: got %q, want %q", typ, text, got, want.Rows[0])
			}
			if decoded, err := pgvalue.DecodeBinary(typ, want.Rows[0][1]); decoded != v || rows.Values(types, batch)[0][0] != v {
				t.Errorf("%s %q: %+v comes back as %+v (%v) and %+v", typ, text, v, decoded, err, rows.Values(types, batch))
			}
		}
	}
}
