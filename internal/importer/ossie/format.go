package ossie

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

// document lists semantic models, or is one.
type document struct {
	Models []semanticModel `yaml:"semantic_model"`
	semanticModel
}

type semanticModel struct {
	header
	Datasets      []dataset      `yaml:"datasets"`
	Relationships []relationship `yaml:"relationships"`
	Metrics       []definition   `yaml:"metrics"`
}

// header is what every definition has.
type header struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	Rest        yamlfile.Rest
}

func (h header) understood() error {
	return importer.Understood(h.Rest, "version", "ai_context", "custom_extensions", "datatype", "primary_key", "unique_keys", "dialects", "vendors")
}

type dataset struct {
	header
	Source  string       `yaml:"source"`
	Fields  []definition `yaml:"fields"`
	Metrics []definition `yaml:"metrics"`
}

type relationship struct {
	header
	From        string   `yaml:"from"`
	To          string   `yaml:"to"`
	FromColumns []string `yaml:"from_columns"`
	ToColumns   []string `yaml:"to_columns"`
}

// definition is a field or a metric.
type definition struct {
	header
	Label      string `yaml:"label"`
	Expression struct {
		Dialects []struct {
			Dialect    string `yaml:"dialect"`
			Expression string `yaml:"expression"`
		} `yaml:"dialects"`
	} `yaml:"expression"`
	Dimension struct {
		IsTime *bool `yaml:"is_time"`
	} `yaml:"dimension"`
}

func (d definition) labels() []string {
	if d.Label == "" {
		return nil
	}
	return []string{d.Label}
}

// portable lists the dialects that read the same as PostgreSQL's. The first is the default.
var portable = []string{"OSSIE_SQL_2026", "ANSI_SQL", "POSTGRESQL"}

func (d definition) sql() (string, error) {
	for _, written := range d.Expression.Dialects {
		if slices.Contains(portable, strings.ToUpper(cmp.Or(written.Dialect, portable[0]))) {
			return written.Expression, d.understood()
		}
	}
	return "", importer.Unfitf("it has no expression in %s", strings.Join(portable, ", "))
}
