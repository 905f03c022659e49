package execute

import (
	"context"
	"fmt"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/sutura-proxy/sutura-proxy/combine"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
	"github.com/sutura-proxy/sutura-proxy/legs"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// Request is one statement of one caller.
type Request struct {
	Caller  identity.Caller
	Query   *semantic.Query
	Timeout time.Duration // statement_timeout; 0 for none
}

// Job is a planned statement. It has one caller and one deadline, so its legs cannot disagree.
type Job struct {
	engine  *Engine
	caller  identity.Caller
	plan    legs.Plan
	legs    []leg
	system  []semantic.Input
	combine render.Statement
	started time.Time
	limit   time.Duration
	limitBy string // the setting that gave the limit
}

type leg struct {
	legs.Leg
	source    Source
	statement render.Statement
}

// Leg describes a leg for the notice and the audit record. Its SQL holds no values.
type Leg struct {
	Source   string
	Identity identity.Mode
	SQL      string
}

// Prepare plans a statement and renders its SQL. The deadline starts here.
func (e *Engine) Prepare(ctx context.Context, request Request) (*Job, error) {
	j := e.newJob(request.Caller)
	j.shorten(request.Timeout, "statement_timeout")
	query, err := j.foldConstants(ctx, request.Query)
	if err != nil {
		return nil, err
	}
	j.system = query.Inputs
	return j, j.adopt(legs.Make(query, e.planning))
}

func (e *Engine) newJob(caller identity.Caller) *Job {
	j := &Job{engine: e, caller: caller, started: time.Now(), limit: e.options.Limits.Deadline, limitBy: "limits.deadline"}
	j.shorten(caller.Scope.Deadline(j.limit), "the token's scope")
	return j
}

// adopt renders a plan's statements.
func (j *Job) adopt(plan legs.Plan) (err error) {
	j.plan = plan
	for _, planned := range j.plan.Legs {
		source := j.engine.options.Sources[planned.Source]
		statement, err := render.Render(planned.Query, source.Adapter.Capabilities().Dialect)
		if err != nil {
			return atSource(planned.Source, err)
		}
		j.legs = append(j.legs, leg{planned, source, statement})
		j.shorten(source.Deadline, fmt.Sprintf("the deadline of source %q", planned.Source))
	}
	if j.plan.Combine != nil {
		j.combine, err = render.Render(*j.plan.Combine, j.engine.combiner)
	}
	return err
}

func (j *Job) shorten(limit time.Duration, by string) {
	if limit > 0 && limit < j.limit {
		j.limit, j.limitBy = limit, by
	}
}

// Deadline is when the last row must have been sent.
func (j *Job) Deadline() time.Time { return j.started.Add(j.limit) }

func (j *Job) withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithDeadlineCause(ctx, j.Deadline(), j.Overdue())
}

// Overdue is the refusal for a job that is past its deadline.
func (j *Job) Overdue() error {
	return refusal.New(refusal.DeadlineExceeded, "the statement ran longer than %s, the limit set by %s", j.limit, j.limitBy)
}

// foldConstants has a worker compute the constants that the planner can use.
func (j *Job) foldConstants(ctx context.Context, query *semantic.Query) (*semantic.Query, error) {
	constants := legs.Constants(query)
	if constants == nil {
		return query, nil
	}
	statement, err := render.Render(*constants, j.engine.combiner)
	if err != nil {
		return nil, err
	}
	ctx, cancel := j.withDeadline(ctx)
	defer cancel()
	var row []pgvalue.Value
	err = j.engine.withWorkers(ctx, 1, func(workers []*combine.Worker) error {
		return workers[0].Run(ctx, combine.Job{Statement: statement}, func(batch arrow.RecordBatch) error {
			row = rows.Values(statement.Columns, batch)[0]
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return legs.Fold(*query, constants, row), nil
}

// Legs describes the job's legs.
func (j *Job) Legs() []Leg {
	return tree.Map(j.legs, func(l leg) Leg { return Leg{Source: l.Source, Identity: l.source.Mode, SQL: l.statement.SQL} })
}

// Explain is the answer to EXPLAIN.
func (j *Job) Explain() []string {
	var lines []string
	for i, l := range j.legs {
		lines = append(lines, fmt.Sprintf("Leg %d on source %s (identity: %s): %s", i+1, l.Source, l.source.Mode, l.Role), "  "+l.statement.SQL)
	}
	if j.plan.Combine == nil {
		return append(lines, "Combine: none, since one source answers the whole question")
	}
	lines = append(lines, "Combine: in a worker", "  "+j.combine.SQL)
	for _, note := range j.plan.Pulled {
		lines = append(lines, "Pulled: "+note)
	}
	return lines
}

// atSource names the source in an error that is about it.
func atSource(name string, err error) error {
	if err == nil {
		return nil
	}
	failure := *refusal.From(err)
	switch failure.Name {
	case refusal.CredentialUnavailable, refusal.SourceUnavailable, refusal.SourceDenied, refusal.SourceMismatch:
		failure.Message = fmt.Sprintf("source %q: %s", name, failure.Message)
		return &failure
	default:
		return err
	}
}
