package execute

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/sutura-proxy/sutura-proxy/adapters"
	"github.com/sutura-proxy/sutura-proxy/combine"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/nearest"
	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// Verify checks a bundle against the sources: each model's columns and their types, and each anchor.
// A source that is down is skipped, unless an anchor needs it. The error is a yamlfile.Problems.
func (e *Engine) Verify(ctx context.Context, bundle *semantic.Bundle) error {
	var problems yamlfile.Problems
	down := map[string]bool{}
	for _, model := range bundle.Models() {
		if down[model.Source] {
			continue
		}
		columns, err := e.describe(ctx, model)
		switch {
		case err == nil:
			e.checkColumns(model, columns, &problems)
		case refusal.From(err).Name == refusal.SourceUnavailable:
			down[model.Source] = true
			e.options.Log.Warn("a source is unavailable, so its columns were not checked", "source", model.Source, "cause", err)
		default:
			problems.Add(model.Declared, fmt.Sprintf("model %q cannot be read at source %q: %s", model.Name, model.Source, err),
				"correct its table, or the source's identity and grants")
		}
	}
	for _, anchor := range bundle.Anchors() {
		e.checkAnchor(ctx, bundle, anchor, &problems)
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return problems.Err()
}

// verification is the identity of the checks at boot. On a shared source it is the shared one.
func (s Source) verification() identity.Verification { return identity.Verification{Login: s.Login} }

func asVerifier(ctx context.Context, l leg, bounds adapters.Bounds, sink rows.Sink) error {
	return l.source.Adapter.Verify(ctx, l.source.verification(), adapters.Leg{Statement: l.statement, Bounds: bounds}, sink)
}

func (e *Engine) describe(ctx context.Context, model *semantic.Model) (columns []adapters.Column, err error) {
	source := e.options.Sources[model.Source]
	err = e.withWorkers(ctx, 1, func(workers []*combine.Worker) error {
		bounds := adapters.Bounds{Deadline: time.Now().Add(e.options.Limits.Deadline), Worker: workers[0]}
		columns, err = source.Adapter.Describe(ctx, source.verification(), model.Table.Name, bounds)
		return err
	})
	return columns, err
}

func (e *Engine) checkColumns(model *semantic.Model, actual []adapters.Column, problems *yamlfile.Problems) {
	foldsCase := e.options.Sources[model.Source].Adapter.Capabilities().FoldsCase
	for n, field := range model.Table.Fields {
		i := slices.IndexFunc(actual, func(c adapters.Column) bool {
			return c.Name == field.Name || foldsCase && strings.EqualFold(c.Name, field.Name)
		})
		if i < 0 {
			names := nearest.Names(field.Name, tree.Map(actual, func(c adapters.Column) string { return c.Name }), 3)
			problems.Add(model.Columns[n], fmt.Sprintf("the table of model %q has no column %q", model.Name, field.Name),
				fmt.Sprintf("use a name that it has; the nearest are %q", names))
		} else if !actual[i].Untyped && !holds(field.Column.T, actual[i].Type) {
			problems.Add(model.Columns[n], fmt.Sprintf("column %s.%s is declared as %s, but the source has %s", model.Name, field.Name, field.Column.T, actual[i].TypeName),
				"declare the source's type, or cast the column in a view at the source")
		}
	}
}

// holds reports whether a declared type reads a source's values as they are. A numeric without a scale
// at the source is checked as its values arrive.
func holds(declared, actual sqltype.Type) bool {
	switch {
	case declared.Kind == sqltype.Numeric && actual.Kind == sqltype.Numeric:
		return actual.Scale <= declared.Scale && min(actual.Precision, sqltype.MaxPrecision)-actual.Scale <= declared.Precision-declared.Scale ||
			actual.Scale <= declared.Scale && declared.Precision == sqltype.MaxPrecision
	case declared.Kind.IsNumber() && actual.Kind.IsNumber():
		return actual.Kind <= declared.Kind
	}
	return declared.Kind == actual.Kind || declared.Kind.IsText() && actual.Kind.IsText()
}

func (e *Engine) checkAnchor(ctx context.Context, bundle *semantic.Bundle, anchor semantic.Anchor, problems *yamlfile.Problems) {
	got, err := e.compute(ctx, bundle, anchor)
	if err != nil {
		problems.Add(anchor.Declared, fmt.Sprintf("the anchor of %s could not be computed: %s", anchor.Metric, err),
			"make its sources readable, or remove the anchor")
	} else if !anchor.Holds(got) {
		if got.Null {
			got.Text = "NULL"
		}
		problems.Add(anchor.Declared, fmt.Sprintf("the anchor of %s is %s, but the sources give %s", anchor.Metric, anchor.Want.Text, got.Text),
			"find out whether the definition or the data changed, and update the anchor only if the new number is right")
	}
}

func (e *Engine) compute(ctx context.Context, bundle *semantic.Bundle, anchor semantic.Anchor) (got pgvalue.Value, err error) {
	query, err := bundle.Question(anchor, time.Now())
	if err != nil {
		return got, err
	}
	job, err := e.Prepare(ctx, Request{Query: query})
	if err != nil {
		return got, err
	}
	_, err = job.run(ctx, Output{Batch: func(batch arrow.RecordBatch) error {
		got = rows.Values(query.Tree.Types(), batch)[0][0]
		return nil
	}}, asVerifier)
	return got, err
}
