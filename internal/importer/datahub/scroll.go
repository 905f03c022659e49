package datahub

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer/metadata"
)

var (
	//go:embed datasets.graphql
	datasetsQuery string
	//go:embed metrics.graphql
	metricsQuery string
	//go:embed notes.graphql
	noteFragments string
)

type api struct {
	metadata.Server
	endpoint *url.URL
}

type object = map[string]any

type reply[T any] struct {
	Errors []struct {
		Message    string
		Extensions struct{ Classification string }
	}
	Data struct {
		ScrollAcrossEntities *struct {
			NextScrollID  string
			SearchResults []struct{ Entity T }
		}
	}
}

var errNotInSchema = errors.New("this release of DataHub lacks something that the query asks for")

const pageSize = 100

// scroll lists every entity of a type. A search would stop at 10,000, and pages in order of relevance can overlap.
func scroll[T any](ctx context.Context, server api, query, entityType string, filter url.Values) ([]T, error) {
	input := object{
		"types": []string{entityType}, "query": "*", "count": pageSize, "orFilters": orFilters(filter),
		"sortInput": object{"sortCriteria": []object{{"field": "urn", "sortOrder": "ASCENDING"}}},
	}
	return metadata.Pages(func(cursor string) (entities []T, next string, err error) {
		if cursor != "" {
			input["scrollId"] = cursor
		}
		body, _ := json.Marshal(object{"query": query + noteFragments, "variables": object{"input": input}}) // strings and numbers always encode
		var r reply[T]
		if err := server.Ask(ctx, server.endpoint, body, &r); err != nil {
			return nil, "", err
		}
		if err := r.failure(server); err != nil {
			return nil, "", err
		}
		for _, result := range r.Data.ScrollAcrossEntities.SearchResults {
			entities = append(entities, result.Entity)
		}
		return entities, r.Data.ScrollAcrossEntities.NextScrollID, nil
	})
}

// failure rejects data that comes with an error, since the part that is missing may be a label or a key.
func (r reply[T]) failure(server api) error {
	switch {
	case len(r.Errors) > 0 && r.Errors[0].Extensions.Classification == "ValidationError":
		return fmt.Errorf("%w: %s", errNotInSchema, server.Quote(r.Errors[0].Message))
	case len(r.Errors) > 0:
		return fmt.Errorf("DataHub answered with an error: %s", server.Quote(r.Errors[0].Message))
	case r.Data.ScrollAcrossEntities == nil:
		return errors.New("DataHub answered with neither data nor an error")
	}
	return nil
}

const platformPrefix = "urn:li:dataPlatform:"

func orFilters(filter url.Values) []object {
	var all []object
	for _, field := range slices.Sorted(maps.Keys(filter)) {
		values := slices.Clone(filter[field])
		for i, value := range values {
			if field == "platform" {
				values[i] = platformPrefix + strings.TrimPrefix(value, platformPrefix)
			}
		}
		all = append(all, object{"field": field, "values": values})
	}
	if all == nil {
		return nil
	}
	return []object{{"and": all}}
}
