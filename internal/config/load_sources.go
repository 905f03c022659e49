package config

import (
	"math"
	"os"
	"path/filepath"

	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

// LoadSources reads only the sources of a config file, for the commands that write its catalog. The
// limits are the defaults. Its error is a yamlfile.Problems.
func LoadSources(path string) (*Config, error) {
	c := &checker{folder: filepath.Dir(path)}
	var keys struct {
		Sources yamlfile.At[yamlfile.Map[sourceKeys]] `yaml:"sources"`
		Rest    yamlfile.Rest
	}
	if !yamlfile.LoadExpanded(path, os.LookupEnv, &keys, &c.problems) {
		return nil, c.problems.Err()
	}
	// A source's deadline is held against the global one only where that is read.
	config := &Config{Limits: c.limits(limitKeys{}), Sources: c.sources(keys.Sources, math.MaxInt64)}
	if err := c.problems.Err(); err != nil {
		return nil, err
	}
	return config, nil
}
