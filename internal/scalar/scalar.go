// Package scalar holds the PostgreSQL functions that DuckDB lacks or computes differently. Workers
// register them, so that DuckDB stays the only evaluator of a statement.
package scalar

import "errors"

// ErrNull is how a Function returns NULL.
var ErrNull = errors.New("the result is NULL")

// Function takes Arity texts and returns one. It is not called when an argument is NULL, and its
// result is then NULL. An error is a *refusal.Error, which reaches the caller as it is.
type Function struct {
	Name  string
	Arity int
	Call  func(args []string) (string, error)
}
