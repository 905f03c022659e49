package conformance

import (
	"testing"

	"github.com/jackc/pgx/v5/pgtype"
)

// The suite is worth only what its comparison rejects.
func TestCheck(t *testing.T) {
	column := func(oid uint32, cells ...string) Answer {
		answer := Answer{Types: []uint32{oid}}
		for _, cell := range cells {
			answer.Rows = append(answer.Rows, map[bool]Row{false: {&cell}, true: {nil}}[cell == "NULL"])
		}
		return answer
	}
	for name, c := range map[string]struct {
		asked     Case
		got, want Answer
		equal     bool
	}{
		"trailing zeros":          {got: column(exactOID, "10.50", "100"), want: column(exactOID, "100.0", "10.5"), equal: true},
		"zeros before the point":  {got: column(exactOID, "100"), want: column(exactOID, "10.0")},
		"last digit of a sum":     {got: column(exactOID, "12345678901234567.891"), want: column(exactOID, "12345678901234567.892")},
		"17th digit of a ratio":   {got: column(exactOID, "0.33333333333333330000"), want: column(exactOID, "0.33333333333333333333"), equal: true},
		"13th digit of a ratio":   {got: column(exactOID, "0.33333333333340000000"), want: column(exactOID, "0.33333333333333333333")},
		"last digit of a float":   {got: column(floatOID, "0.30000000000000004"), want: column(floatOID, "0.3"), equal: true},
		"11th digit of a float":   {got: column(floatOID, "0.30000000001"), want: column(floatOID, "0.3")},
		"infinity":                {got: column(floatOID, "Infinity"), want: column(floatOID, "1e308")},
		"NaN":                     {got: column(floatOID, "NaN"), want: column(floatOID, "0")},
		"NULL for zero":           {got: column(floatOID, "NULL"), want: column(floatOID, "0")},
		"NULL for empty text":     {got: column(textOID, "NULL"), want: column(textOID, "")},
		"a row twice":             {got: column(textOID, "a", "a"), want: column(textOID, "a", "b")},
		"a missing row":           {got: column(textOID, "a"), want: column(textOID, "a", "b")},
		"order":                   {asked: Case{Ordered: true}, got: column(textOID, "b", "a"), want: column(textOID, "a", "b")},
		"any row":                 {asked: Case{Any: 1}, got: column(textOID, "b"), want: column(textOID, "a", "b"), equal: true},
		"type":                    {got: column(pgtype.Int8OID, "1"), want: column(exactOID, "1")},
		"name":                    {got: Answer{Names: []string{"a"}}, want: Answer{Names: []string{"b"}}},
		"parameter":               {got: Answer{Params: []uint32{textOID}}, want: Answer{Params: []uint32{exactOID}}},
		"a failure for no rows":   {got: Answer{Code: "22012"}},
		"an answer for a refusal": {asked: Case{Refused: "22012"}},
	} {
		if err := c.asked.Check(c.got, c.want); (err == nil) != c.equal {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
