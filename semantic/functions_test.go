package semantic_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// calledName finds a function or an operator in a syntax tree, where LIKE is ~~ and TRIM is btrim.
var calledName = regexp.MustCompile(`"(?:func)?name":\[(?:\{"String":\{"sval":"pg_catalog"\}\},)?\{"String":\{"sval":("[^"]+")`)

func TestEveryFunctionAndOperatorIsComparedWithPostgres(t *testing.T) {
	called := map[string]bool{}
	for _, sql := range conformanceCases(t, "*") {
		if syntax, err := pg.ParseToJSON(sql); err == nil && !strings.Contains(sql, "-- refused:") {
			for _, match := range calledName.FindAllStringSubmatch(syntax, -1) {
				name, _ := strconv.Unquote(match[1])
				called[name] = true
			}
		}
	}
	for _, name := range slices.Concat(semantic.AllowedFunctions(), semantic.AllowedOperators()) {
		if !called[name] {
			t.Errorf("no conformance case calls %s", name)
		}
	}
}
