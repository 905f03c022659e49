package scalar_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/scalar"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

const subjects = "a¦b¦a¦b¦ab¦c¦A¦\n¦é¦ ¦1¦-"

func drawRegexp(r *rapid.T, depth int) (pattern string) {
	for range rapid.IntRange(1, 3).Draw(r, "parts") {
		switch kind := rapid.IntRange(0, 9).Draw(r, "kind"); {
		case kind < 4 && depth > 0:
			pattern += pick(r, "(¦(¦(?:") + drawRegexp(r, depth-1) + ")"
		case kind == 9:
			pattern += pick(r, "|¦|¦^¦$")
			continue
		default:
			pattern += pick(r, `a¦b¦.¦ab¦[ab]¦[^a]¦\w¦\S`)
		}
		pattern += pick(r, "¦¦*¦+¦?¦*?¦+?¦??¦{2}¦{1,2}¦{0,2}¦{1,}?")
	}
	return pattern
}

func TestMatchesAndGroupsArePostgreSQLs(t *testing.T) {
	check(t, func(r *rapid.T, o *oracle) {
		text, pattern, flags := join(r, 8, subjects), drawRegexp(r, 2), pick(r, "¦i¦n¦p¦w")
		groups, err := scalar.RegexpGroups(text, pattern, flags)
		if err == nil && groups == nil {
			err = scalar.ErrNull
		}
		o.confirm(r, pgvalue.Array(sqltype.Of(sqltype.Text), groups).Text, err, "regexp_match($1, $2, $3)", text, pattern, flags)
		start := pick(r, "1¦1¦2¦5")
		o.agree(r, "regexp_count($1, $2, $3, $4)", "pg_regexp_count", text, pattern, start, flags)
		o.agree(r, "regexp_substr($1, $2, $3, $4, $5, $6)", "pg_regexp_substr", text, pattern, start, pick(r, "1¦2"), flags, pick(r, "0¦1¦2"))
		o.agree(r, "regexp_replace($1, $2, $3, $4, $5, $6)", "pg_regexp_replace", text, pattern, `<\&\1\\\x>\`, start, pick(r, "0¦1¦2"), flags)
	})
}

func TestRegexpSyntaxIsPostgreSQLs(t *testing.T) {
	const pieces = `a¦b¦É¦[¦]¦[^¦-¦a-c¦(¦)¦(?i)¦(?:¦|¦*¦?¦{¦}¦1¦,¦\¦\d¦\W¦\n¦\x41¦\Z¦^¦$¦.¦[:alpha:]¦[:upper:]¦[:nope:]¦***=¦[a]¦{256}`
	check(t, func(r *rapid.T, o *oracle) {
		text := join(r, 6, subjects+`¦]¦{¦\¦%`)
		o.agree(r, "regexp_like($1, $2, $3)", "pg_regexp_like", text, join(r, 6, pieces), pick(r, "¦¦¦i¦n¦q¦z"))
		o.agree(r, "similar_to_escape($1, $2)", "pg_similar_to_escape", join(r, 8, `a¦%¦_¦(¦[¦]¦^¦.¦\¦#¦#"¦[:alpha:]¦$`), pick(r, `#¦\¦¦##`))
	})
}

func TestCharacterClassesArePostgreSQLs(t *testing.T) {
	check(t, func(r *rapid.T, o *oracle) {
		// These blocks have not changed between the versions of Unicode that the two sides may have.
		text := string(rapid.OneOf(rapid.Int32Range(1, 0x17f), rapid.Int32Range(0x1c4, 0x24f), rapid.Int32Range(0x391, 0x52f), rapid.Int32Range(0x2000, 0x20bf), rapid.Int32Range(0x2460, 0x24ff)).Draw(r, "code"))
		class := pick(r, "alpha¦alnum¦word¦digit¦xdigit¦upper¦lower¦space¦blank¦cntrl¦ascii¦punct¦graph¦print")
		o.agree(r, "regexp_like($1, $2, $3)", "pg_regexp_like", text, "[[:"+class+":]]", "")
		o.agree(r, "initcap($1)", "pg_initcap", text+"aB"+text)
	})
}
