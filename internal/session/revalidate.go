package session

import (
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

var errShapeChanged = &refusal.Error{
	Code:    refusal.FeatureNotSupported,
	Message: "cached plan must not change result type",
	Hint:    "The catalog was reloaded. Prepare the statement again.",
	Routine: "RevalidateCachedQuery", // by which pgjdbc and asyncpg know to do that themselves
}

// revalidate holds a prepared query to the columns that its client was told of, under a later bundle.
func (s *Session) revalidate(st *statement, bundle *semantic.Bundle) error {
	if st.digest == "" || st.digest == bundle.Digest() || st.Node.GetSelectStmt() == nil {
		return nil
	}
	shape, err := bundle.Describe(st.Statement, s.env(bundle), st.params)
	if err != nil {
		return err
	}
	if !slices.Equal(shape.Columns, st.result.Columns) {
		return errShapeChanged
	}
	st.digest = bundle.Digest()
	return nil
}
