package scalar

import (
	"regexp"
	"strings"

	pg_query "github.com/pganalyze/pg_query_go/v6"
)

var plainIdentifier = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

// QuoteIdent is quote_ident: it quotes a name only if a statement would otherwise misread it.
func QuoteIdent(name string) string {
	if plainIdentifier.MatchString(name) {
		scanned, err := pg_query.Scan(name)
		if err == nil && scanned.Tokens[0].KeywordKind <= pg_query.KeywordKind_UNRESERVED_KEYWORD {
			return name
		}
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

func quoteLiteral(text string) string {
	quoted := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	if strings.Contains(text, `\`) {
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	}
	return quoted
}
