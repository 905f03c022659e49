package datahub_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

type object = map[string]any

const token = "a-personal-access-token"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fake holds each query and its variables to the schema, and answers with only what it selects, two entities a page.
type fake struct {
	t        *testing.T
	schema   *ast.Schema
	entities map[string][]object
}

func startFake(t *testing.T, withMetrics bool) string {
	schema := string(must(os.ReadFile("testdata/schema.graphql")))
	if !withMetrics {
		schema, _, _ = strings.Cut(schema, "# Metrics")
	}
	f := &fake{t: t, schema: gqlparser.MustLoadSchema(&ast.Source{Input: schema})}
	if err := yaml.Unmarshal(must(os.ReadFile("testdata/entities.yaml")), &f.entities); err != nil {
		t.Fatal(err)
	}
	routes := http.NewServeMux()
	routes.Handle("POST /api/graphql", f)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL
}

func (f *fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Query     string
		Variables object
	}
	if r.Header.Get("Authorization") != "Bearer "+token || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.Error(w, "Unauthorized", http.StatusUnauthorized)
		return
	}
	query, invalid := gqlparser.LoadQueryWithRules(f.schema, request.Query, nil)
	if invalid != nil {
		_ = json.NewEncoder(w).Encode(object{"errors": []object{{"message": invalid[0].Message, "extensions": object{"classification": "ValidationError"}}}})
		return
	}
	if _, err := validator.VariableValues(f.schema, query.Operations[0], request.Variables); err != nil {
		f.t.Error(err)
	}
	root := object{"scrollAcrossEntities": f.page(request.Variables["input"].(object))}
	_ = json.NewEncoder(w).Encode(object{"data": f.project(root, query.Operations[0].SelectionSet)})
}

// page gives a cursor after every full page, so that the last page may be empty.
func (f *fake) page(input object) object {
	const size = 2
	all := slices.Clone(f.entities[input["types"].([]any)[0].(string)])
	if filters := string(must(json.Marshal(input["orFilters"]))); filters == `[{"and":[{"field":"platform","values":["urn:li:dataPlatform:postgres"]}]}]` {
		all = slices.DeleteFunc(all, func(entity object) bool { return !strings.Contains(entity["urn"].(string), ":postgres,") })
	}
	cursor, _ := input["scrollId"].(string)
	start, _ := strconv.Atoi(cursor)
	results := []any{}
	for _, entity := range all[start:min(start+size, len(all))] {
		results = append(results, object{"entity": entity})
	}
	if len(results) < size {
		return object{"searchResults": results}
	}
	return object{"searchResults": results, "nextScrollId": strconv.Itoa(start + size)}
}

func (f *fake) project(value any, selections ast.SelectionSet) any {
	switch value := value.(type) {
	case []any:
		return tree.Map(value, func(item any) any { return f.project(item, selections) })
	case object:
		selected := object{}
		for _, field := range fieldsOf(selections) {
			if value[field.Name] == nil && field.Definition.Type.NonNull {
				f.t.Errorf("the schema requires %s in %v", field.Name, value)
			}
			selected[field.Alias] = f.project(value[field.Name], field.SelectionSet)
		}
		return selected
	}
	return value
}

func fieldsOf(selections ast.SelectionSet) (fields []*ast.Field) {
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			fields = append(fields, selection)
		case *ast.InlineFragment:
			fields = append(fields, fieldsOf(selection.SelectionSet)...)
		case *ast.FragmentSpread:
			fields = append(fields, fieldsOf(selection.Definition.SelectionSet)...)
		}
	}
	return fields
}
