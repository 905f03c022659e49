package session

import (
	"context"
	"strings"

	pg_query "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// explain plans a query without running it.
func (s *Session) explain(ctx context.Context, p *portal, node *pg_query.ExplainStmt) (*cursor, error) {
	for _, option := range node.Options {
		if err := checkExplainOption(option.GetDefElem()); err != nil {
			return nil, err
		}
	}
	job, err := s.plan(ctx, p)
	if err != nil {
		return nil, err
	}
	// Recorded here, so that a plan is not announced as an answer that read its sources.
	if err := s.recordSuccess(p.trail); err != nil {
		return nil, err
	}
	var table [][]string
	for _, line := range job.Explain() {
		table = append(table, []string{line})
	}
	return s.holdText(p, table)
}

// checkExplainOption accepts the options that ask for nothing beyond the plan as text.
func checkExplainOption(option *pg_query.DefElem) error {
	value := optionText(option)
	if on, ok := parseBool(value); (ok && !on) || (option.Defname == "format" && value == "text") {
		return nil
	}
	return refusal.New(refusal.SQLNotSupported, "EXPLAIN option %s is not supported", strings.ToUpper(option.Defname)).
		WithHint("Use plain EXPLAIN, which shows each leg and its statement.")
}
