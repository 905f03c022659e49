package combine

import (
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

func TestErrorsHavePostgreSQLsCodes(t *testing.T) {
	w := newWorker(t)
	for code, expressions := range map[refusal.Code][]string{
		"22012": {"1 / 0", "1 % 0", "1.0::double / 0", "decimal_division(1.0, 0.0)", "(select sum(1 / (range - 50000)) from range(60000))"},
		"22003": {"2147483647::int + 1::int", "100000::smallint", "'100000'::smallint", "1e300::real", "12345.5::decimal(5, 2)",
			"12345::decimal(5, 2)", "'12345.5'::decimal(5, 2)", "12345.5::decimal(6, 1)::decimal(4, 0)", "acos(2)"},
		"22P02": {"'x'::int", "'x'::decimal(5, 2)", "'x'::bool", "'x'::uuid", "'Out of Memory Error: Division by zero'::int"},
		"22007": {"'x'::date", "'x'::timestamptz", "'x'::interval"},
		"22008": {"'2024-02-31'::date", "'2024-02-31'::timestamp", "date '5000000-01-01' + 2000000000", "date '5000000-01-01'::timestamp",
			"timestamp '2024-01-01' + interval '100000000 years'", "timestamptz '2024-01-01' + interval '100000000 years'"},
		"21000": {"(select * from range(2))"},
		"2201B": {"regexp_matches('a', '(')", "regexp_matches('a', '[a')", "regexp_matches('a', '*')", "regexp_matches('a', 'a)')", `regexp_matches('a', '\y')`},
		"22025": {`'ab' like 'a\' escape '\'`, "'a' like 'a' escape 'xx'"},
		"2201F": {"sqrt(-1)", "power(0, -1)"},
		"2201E": {"ln(0)", "ln(-1)"},
		"22023": {"error('x')", "timezone('x/y', now())"},
		"XX000": {"(select 1 from no_such_table)"},
	} {
		for _, expression := range expressions {
			expectCode(t, w, query("select ("+expression+")::text"), code)
		}
	}
}

func TestAFailureAfterTheFirstRowsIsReported(t *testing.T) {
	expectCode(t, newWorker(t), query("select (1 / (range - 2000000))::text from range(2000001)"), refusal.DivisionByZero)
}

func TestOnlyTheCauseQuotesAValueAndNothingQuotesTheSQL(t *testing.T) {
	message, cause := expectCode(t, newWorker(t), query("select cast(cast($1 as varchar) as int) || 'nearby'", "token"), refusal.InvalidTextRepresentation)
	if strings.Contains(message, "token") || !strings.Contains(cause, "token") || strings.Contains(cause, "nearby") {
		t.Errorf("message %q, cause %q", message, cause)
	}
}
