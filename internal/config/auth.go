package config

import (
	"net/url"

	"github.com/sutura-proxy/sutura-proxy/internal/auth"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

// Auth says how callers log in.
//
//sumtype:decl
type Auth interface{ isAuth() }

// Direct is a login with the caller's own OIDC token.
type Direct struct {
	Issuer   yamlfile.At[string]
	Audience string
}

// Password is the single user's login.
type Password struct{ Password identity.Secret }

func (Direct) isAuth()   {}
func (Password) isAuth() {}

type authKeys struct {
	Mode yamlfile.At[string] `yaml:"mode"`
	Rest yamlfile.Rest
}

func (c *checker) auth(keys yamlfile.At[authKeys]) Auth {
	if !required(c, "auth", keys, "{mode: direct, issuer: URL, audience: NAME}") {
		return nil
	}
	switch oneOf(c, "auth.mode", keys.Value.Mode, "direct", "password") {
	case "direct":
		return c.direct(keys.Value)
	case "password":
		return c.password(keys.Value)
	default:
		return nil
	}
}

func (c *checker) direct(head authKeys) Direct {
	var keys struct {
		Issuer   yamlfile.At[string] `yaml:"issuer"`
		Audience yamlfile.At[string] `yaml:"audience"`
	}
	head.Rest.Decode(&keys)
	if c.text("auth.issuer", keys.Issuer, "the URL in the tokens' iss claim") && !isIssuerURL(keys.Issuer.Value) {
		c.problems.Add(keys.Issuer.Position, `"auth.issuer" is not a plain https URL`,
			"Write it as https://HOST/PATH, with no user or query. Only an issuer on loopback may use http.")
	}
	c.text("auth.audience", keys.Audience, "the value in the tokens' aud claim that names this proxy")
	return Direct{keys.Issuer, keys.Audience.Value}
}

func isIssuerURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && auth.Protected(u) && u.User == nil && u.RawQuery == "" && u.Fragment == ""
}

func (c *checker) password(head authKeys) Password {
	if c.mode == multiUser {
		c.problems.Add(head.Mode.Position, "one password cannot tell the callers of multi-user mode apart",
			"Set auth.mode to direct, or mode to single-user.")
	}
	var keys struct {
		Password yamlfile.At[string] `yaml:"password"`
	}
	head.Rest.Decode(&keys)
	c.text("auth.password", keys.Password, "${NAME}, for an environment variable that holds it")
	return Password{identity.NewSecret(keys.Password.Value)}
}
