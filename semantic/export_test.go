package semantic

import (
	"maps"
	"slices"
	"strings"
)

// AllowedFunctions lists the functions of a question, without those that only read pg_catalog.
func AllowedFunctions() []string {
	all := slices.Concat(keys(functions), keys(aggregates), keys(orderedAggregates), keys(windowFunctions), keys(arrayFunctions), keys(listFunctions))
	return slices.DeleteFunc(all, func(name string) bool { return strings.Contains(name, "pg_") })
}

// AllowedOperators lists the operators.
func AllowedOperators() []string {
	return slices.Concat(keys(comparisons), keys(arithmeticOps), keys(operators))
}

func keys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
