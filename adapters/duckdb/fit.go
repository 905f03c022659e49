package duckdb

import (
	"context"
	"fmt"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// Fit implements adapters.Lister. DuckDB's own guesses would not do for a CSV file: they come from a
// sample, make a float of every decimal, and settle whether 01/02/2024 is in January.
func (s *Source) Fit(ctx context.Context, as identity.Verification, table []string, within adapters.Bounds) ([]adapters.Column, error) {
	columns, err := s.Describe(ctx, as, table, within)
	if err != nil || !columns[0].Untyped {
		return columns, err
	}
	var st render.Statement
	stored, err := s.locate(table, s.binder(&st))
	if err != nil {
		return nil, err
	}
	types := tree.Map(columns, func(c adapters.Column) string { return s.narrowest("nullif(csv." + render.Quote(c.Name) + ", '')") })
	st.SQL = "SELECT " + strings.Join(types, ", ") + " FROM " + stored.from + " AS csv"
	fitted, err := s.ask(ctx, st, len(columns), within)
	if err != nil {
		return nil, err
	}
	for i, name := range fitted[0] {
		columns[i].Type = typeNamed(name.Text)
	}
	return columns, nil
}

const maxFittedScale = 12

// narrowest is an aggregate that names the first of DuckDB's types that reads every value as it is
// written. Digits with a leading zero are a code, and stay text.
func (s *Source) narrowest(text string) string {
	all := func(t sqltype.Type) string {
		return fmt.Sprintf("count(%s) = count(%s)", exactly(s.dialect, text, t), text)
	}
	scale := fmt.Sprintf(`max(length(regexp_extract(%s, '\.(\d*)', 1)))`, text)
	cases := []string{
		fmt.Sprintf(`count(%[1]s) = 0 OR bool_or(regexp_full_match(%[1]s, '[0+]\d+')) THEN 'VARCHAR'`, text),
		fmt.Sprintf("%s AND %s = 0 THEN 'BIGINT'", all(sqltype.Of(sqltype.Int8)), scale),
		fmt.Sprintf("%s THEN 'DECIMAL(%d,' || least(%s, %d) || ')'", all(sqltype.Decimal(sqltype.MaxPrecision, maxFittedScale)), sqltype.MaxPrecision, scale, maxFittedScale),
		fmt.Sprintf("%s AND %s > 0 THEN 'DOUBLE'", all(sqltype.Of(sqltype.Float8)), scale),
		fmt.Sprintf("bool_and(lower(%s) IN ('true', 'false')) THEN 'BOOLEAN'", text),
		all(sqltype.Of(sqltype.Date)) + " THEN 'DATE'",
		all(sqltype.Of(sqltype.Timestamp)) + " THEN 'TIMESTAMP'",
		all(sqltype.Of(sqltype.Timestamptz)) + " THEN 'TIMESTAMP WITH TIME ZONE'",
	}
	return "CASE WHEN " + strings.Join(cases, " WHEN ") + " ELSE 'VARCHAR' END"
}
