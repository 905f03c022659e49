package config

import (
	"fmt"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

type identityKeys struct {
	Mode yamlfile.At[identity.Mode] `yaml:"mode"`
	Rest yamlfile.Rest
}

type sharedKeys struct {
	User        yamlfile.At[string]          `yaml:"user"`
	Password    yamlfile.At[identity.Secret] `yaml:"password"`
	Acknowledge yamlfile.At[string]          `yaml:"acknowledge"`
}

func (c *checker) shared(head identityKeys, kind string) identity.Login {
	var keys sharedKeys
	head.Rest.Decode(&keys)
	if c.mode == multiUser {
		c.text("identity.acknowledge", keys.Acknowledge, "the reason why every caller may see all that this shared identity sees")
	}
	if kinds[kind].hasUsers {
		c.text("identity.user", keys.User, "the user that every leg logs in as")
	} else {
		unused(c, "identity.user", keys.User, kind)
		unused(c, "identity.password", keys.Password, kind)
	}
	return identity.Login{User: keys.User.Value, Password: keys.Password.Value}
}

func unused[T any](c *checker, key string, value yamlfile.At[T], kind string) {
	if value.IsSet() {
		c.problems.Add(value.Position, fmt.Sprintf("%q would do nothing, because a %s source has no users", key, kind), "Remove it.")
	}
}
