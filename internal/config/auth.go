package config

import (
	"fmt"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

// Auth says how callers log in.
//
//sumtype:decl
type Auth interface{ isAuth() }

// Password is the single user's login.
type Password struct{ Password identity.Secret }

func (Tokens) isAuth()   {}
func (Password) isAuth() {}

type authKeys struct {
	Mode yamlfile.At[string] `yaml:"mode"`
	Rest yamlfile.Rest
}

func (c *checker) auth(keys yamlfile.At[authKeys]) Auth {
	if !required(c, "auth", keys, "{mode: direct, issuer: URL, audience: NAME}") {
		return nil
	}
	switch oneOf(c, "auth.mode", keys.Value.Mode, "direct", "behind-gateway", "password") {
	case "direct":
		return c.direct(keys.Value)
	case "behind-gateway":
		return c.gateway(keys.Value)
	case "password":
		return c.password(keys.Value)
	default:
		return nil
	}
}

type passwordKeys struct {
	Password yamlfile.At[string] `yaml:"password"`
}

func (c *checker) password(head authKeys) Password {
	if c.mode == multiUser {
		c.problems.Add(head.Mode.Position, "one password cannot tell the callers of multi-user mode apart",
			"Set auth.mode to direct, or mode to single-user.")
	}
	for _, source := range c.tokenSources {
		c.problems.Add(source.audience.Position, fmt.Sprintf("source %q needs the caller's token, and auth.mode password gives none", source.name),
			"Set auth.mode to direct, or the source's identity.mode to shared.")
	}
	var keys passwordKeys
	head.Rest.Decode(&keys)
	c.text("auth.password", keys.Password, "${NAME}, for an environment variable that holds it")
	return Password{identity.NewSecret(keys.Password.Value)}
}
