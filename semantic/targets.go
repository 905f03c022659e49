package semantic

import "slices"

// IsTarget reports whether a relationship ends at the model, whose key must then be unique.
func (b *Bundle) IsTarget(m *Model) bool {
	return slices.ContainsFunc(b.models, func(from *Model) bool {
		return slices.ContainsFunc(from.lookups, func(r relationship) bool { return r.to == m })
	})
}
