package cube

import (
	"cmp"

	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

type document struct {
	Cubes []*cube  `yaml:"cubes"`
	Views []header `yaml:"views"`
	Rest  yamlfile.Rest
}

// header is what every definition has.
type header struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	Public      *bool  `yaml:"public"`
	Shown       *bool  `yaml:"shown"` // its older name
	Rest        yamlfile.Rest
}

func (h header) name() string { return h.Name }

func (h header) isPublic(unlessSaid bool) bool {
	return *cmp.Or(h.Public, h.Shown, &unlessSaid)
}

// presentation lists the keys that change no number.
var presentation = []string{
	"title", "meta", "format", "currency", "order", "drill_members", "granularities", "hierarchies", "folders",
	"sql_alias", "data_source", "pre_aggregations", "refresh_key",
}

type cube struct {
	header
	SQLTable   string      `yaml:"sql_table"`
	SQL        string      `yaml:"sql"`
	Extends    string      `yaml:"extends"`
	Joins      []join      `yaml:"joins"`
	Dimensions []dimension `yaml:"dimensions"`
	Segments   []dimension `yaml:"segments"`
	Measures   []measure   `yaml:"measures"`
}

type join struct {
	header
	SQL          string `yaml:"sql"`
	Relationship string `yaml:"relationship"`
}

type dimension struct {
	header
	SQL        string `yaml:"sql"`
	Type       string `yaml:"type"`
	PrimaryKey bool   `yaml:"primary_key"`
	Case       *struct {
		When []branch `yaml:"when"`
		Else *branch  `yaml:"else"`
	} `yaml:"case"`
}

type branch struct {
	SQL   string                   `yaml:"sql"`
	Label yamlfile.Either[snippet] `yaml:"label"`
}

type snippet struct {
	SQL string `yaml:"sql"`
}

type measure struct {
	header
	SQL           string         `yaml:"sql"`
	Type          string         `yaml:"type"`
	Filters       []snippet      `yaml:"filters"`
	RollingWindow *rollingWindow `yaml:"rolling_window"`
}

type rollingWindow struct {
	Trailing    string `yaml:"trailing"`
	Offset      string `yaml:"offset"`
	Type        string `yaml:"type"`
	Granularity string `yaml:"granularity"`
	Rest        yamlfile.Rest
}
