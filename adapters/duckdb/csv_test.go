package duckdb

import (
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

func TestCSVAsPeopleWriteIt(t *testing.T) {
	folder := t.TempDir()
	source := open(t, folder)
	for name, test := range map[string]struct{ file, want string }{
		"a spreadsheet's export":   {"\ufeffA;B\r\n007;1\r\n\"x;y,z\";2\r\n", "007,1 x;y,z,2"},
		"tabs":                     {"a\tb\nx,y\t1\n", "x,y,1"},
		"other and moved columns":  {"b|\"c,d,e\"|a\n1|2|x", "x,1"},
		"no rows":                  {"a,b\n", ""},
		"empty fields":             {"a,b\n,1\n\"\",\"\"\n", "NULL,1 ,NULL"},
		"empty rows":               {"\r\n;\r\n a ; b \r\n\r\nx;1\r\n;\r\ny;2\r\n\r\n", "x,1 y,2"},
		"blank and repeated names": {",a,c,C,b\n0,x,0,0,1\n", "x,1"},
		"no comments":              {"a,b\n#1,1\n2,2\n", "#1,1 2,2"},
		"only double quotes quote": {"a,b\n'x',1\n\"two\nlines \"\"\\\",2\n", "'x',1 two\nlines \"\\,2"},
	} {
		t.Run(name, func(t *testing.T) {
			write(t, folder, "t.csv", test.file)
			expect(t, source, scan("t", text, integer), test.want)
		})
	}
}

func TestAMalformedCSVIsAnError(t *testing.T) {
	folder := t.TempDir()
	source := open(t, folder)
	many := "a,b,c\n" + strings.Repeat("x,1,1\n", 50_000)
	for name, file := range map[string]string{
		"too many fields":       "a,b\nx,1\ny,2,3\n",
		"too many on every row": "a,b\nx,1,1\ny,2,3\n",
		"too many, far down":    many + "y,2,3,4\nz,1,1\n",
		"too few, far down":     many + "y,2\nz,1,1\n",
		"an open quote":         many + "\"y,2,3\n",
		"not UTF-8":             many + "\xff,2,3\n",
		"another header":        "x,y\n1,2\n",
		"a column twice":        "a,A\nx,y\n",
		"mixed line ends":       "a,b\nx,1\r\ny,2\n",
		"a title":               "Sales\na,b\nx,1\n",
		"no header":             "",
	} {
		t.Run(name, func(t *testing.T) {
			write(t, folder, "t.csv", file)
			expectRefusal(t, source, scan("t", text), refusal.SourceMismatch)
		})
	}
}

func TestACSVValueFitsItsTypeOrIsAnError(t *testing.T) {
	folder := t.TempDir()
	source := open(t, folder)
	type fits = map[string]string
	for typ, test := range map[sqltype.Type]struct {
		fits    fits
		misfits []string
	}{
		integer:                    {fits{"007": "7", " -1 ": "-1", "+2.0": "2"}, []string{"1.5", "0x10", "1_0", "1e-1", "2147483648", "x", " "}},
		sqltype.Decimal(5, 2):      {fits{"1.230": "1.23", "-.5": "-0.50", "7": "7.00"}, []string{"1.234", "1000", "1,5", "1e-3", ".", "-", "NaN"}},
		sqltype.Of(sqltype.Float8): {fits{"1E3": "1000", "-inf": "-Infinity", "NaN": "NaN"}, []string{"1e999", "1_0", "1.2.3"}},
		sqltype.Of(sqltype.Bool):   {fits{"t": "true", "FALSE": "false", "1": "true"}, []string{"2", "maybe"}},
		sqltype.Of(sqltype.UUID):   {fits{"F81D4FAE7DEC11D0A76500A0C91E6BF6": "f81d4fae-7dec-11d0-a765-00a0c91e6bf6"}, []string{"f81d"}},
		sqltype.Of(sqltype.Date): {
			fits{"2024-02-29": "2024-02-29", "infinity": "infinity"},
			[]string{"01/02/2024", "01/02/24", "24-01-02", "2023-02-29", "2024-01-02 10:00:00"},
		},
		sqltype.Of(sqltype.Timestamp): {
			fits{"2024-01-02": "2024-01-02 00:00:00", "2024-01-02T10:30": "2024-01-02 10:30:00", "2024-01-02 10:00:00.250000000": "2024-01-02 10:00:00.25"},
			[]string{"2024-01-02 10:00:00+02", "2024-01-02 10:00:00.0000001", "2024-01-02 25:00:00"},
		},
		sqltype.Of(sqltype.Timestamptz): {
			fits{"2024-01-02 10:00:00+02": "2024-01-02 08:00:00+00", "2024-01-02T10:00-05:30": "2024-01-02 15:30:00+00", "2024-01-02T10:00:00Z": "2024-01-02 10:00:00+00", "2024-01-02 10:00": "2024-01-02 10:00:00+00"},
			[]string{"2024-01-02 10:00:00 CST"},
		},
		sqltype.Of(sqltype.Interval): {fits{"1 year 2 days 00:00:01": "12 months 2 days 1000000 microseconds"}, []string{"soon"}},
	} {
		for value, want := range test.fits {
			t.Run(typ.String()+" "+value, func(t *testing.T) {
				write(t, folder, "t.csv", "a\n\""+value+"\"\n")
				expect(t, source, scan("t", typ), want)
			})
		}
		for _, value := range test.misfits {
			t.Run(typ.String()+" "+value, func(t *testing.T) {
				write(t, folder, "t.csv", "a\n\""+value+"\"\n")
				refused := expectRefusal(t, source, scan("t", typ), refusal.SourceMismatch)
				if want := "t.csv, in column a, is not " + typ.String() + ": \"" + value; !strings.Contains(refused, want) {
					t.Errorf("the operator reads %q, want %q", refused, want)
				}
			})
		}
	}
}
