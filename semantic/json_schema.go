package semantic

import "github.com/sutura-proxy/sutura-proxy/internal/yamlfile"

// Schema is the JSON Schema of a catalog's file.
func Schema() yamlfile.Schema {
	return yamlfile.Describer{}.File("sutura-proxy catalog", catalogFile{})
}
