package importer

import (
	"regexp"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

var lowerWord = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

// Identifier writes a name as an expression must have it: in quotes where SQL needs them.
func Identifier(name string) string {
	if lowerWord.MatchString(name) {
		if scanned, err := pg.Scan(name); err == nil && scanned.Tokens[0].KeywordKind <= pg.KeywordKind_UNRESERVED_KEYWORD {
			return name
		}
	}
	return quoted(name)
}

// Reference is MODEL.COLUMN, for an expression.
func Reference(model, column string) string { return Identifier(model) + "." + Identifier(column) }

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// dotted writes a table's name, or an end of a relationship. These are not SQL, and keep their case.
func dotted(parts ...string) string {
	return strings.Join(tree.Map(parts, func(part string) string {
		if strings.ContainsAny(part, ".\"\r\n") {
			return quoted(part)
		}
		return part
	}), ".")
}
