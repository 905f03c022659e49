package config

import (
	"fmt"
	"net/url"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/auth"
	"github.com/sutura-proxy/sutura-proxy/internal/broker"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

const defaultAssertionLifetime = 10 * time.Minute

// Tokens is a login with the caller's own token, or with a gateway's assertion.
type Tokens struct {
	Issuer   yamlfile.At[string]
	Policy   auth.Policy
	Services map[string]string // the scopes to ask for, by client id
	Exchange *Exchange         // nil when no token is exchanged
	// PassesOn lets a source be shown the very token that logged in, if that is addressed to it.
	PassesOn bool
}

// Exchange says where, and as which client, the proxy trades a caller's token.
type Exchange struct {
	Issuer  yamlfile.At[string]
	Client  identity.Login
	Offered broker.TokenType
}

type tokenKeys struct {
	Issuer       yamlfile.At[string] `yaml:"issuer"`
	Audience     yamlfile.At[string] `yaml:"audience"`
	ClientID     yamlfile.At[string] `yaml:"client_id"`
	ClientSecret yamlfile.At[string] `yaml:"client_secret"`
	AgentScope   yamlfile.At[string] `yaml:"agent_scope"`
	Rest         yamlfile.Rest
}

func (c *checker) tokens(head authKeys) (Tokens, tokenKeys) {
	var keys tokenKeys
	head.Rest.Decode(&keys)
	c.issuer("auth.issuer", keys.Issuer)
	c.text("auth.audience", keys.Audience, "the value in the tokens' aud claim that names this proxy")
	return Tokens{Issuer: keys.Issuer, Policy: auth.Policy{Audience: keys.Audience.Value, Agents: c.agentScope(keys.AgentScope)}}, keys
}

type directKeys struct {
	Services yamlfile.Map[struct {
		Scope string `yaml:"scope"`
	}] `yaml:"services"`
}

func (c *checker) direct(head authKeys) Tokens {
	tokens, common := c.tokens(head)
	var keys directKeys
	common.Rest.Decode(&keys)
	tokens.Services = map[string]string{}
	for _, service := range keys.Services {
		tokens.Services[service.Name] = service.Value.Scope
	}
	if len(c.tokenSources) > 0 || common.hasClient() {
		tokens.Exchange = c.exchange(common, common.Issuer, broker.AccessToken)
	}
	return tokens
}

type gatewayKeys struct {
	MaxLifetime    yamlfile.At[duration] `yaml:"max_lifetime"`
	ExchangeIssuer yamlfile.At[string]   `yaml:"exchange_issuer"`
}

func (c *checker) gateway(head authKeys) Tokens {
	tokens, common := c.tokens(head)
	var keys gatewayKeys
	common.Rest.Decode(&keys)
	tokens.Policy.MaxLifetime = time.Duration(keys.MaxLifetime.Or(duration(defaultAssertionLifetime)))
	switch {
	case keys.ExchangeIssuer.IsSet():
		c.issuer("auth.exchange_issuer", keys.ExchangeIssuer)
		tokens.Exchange = c.exchange(common, keys.ExchangeIssuer, broker.JWT)
	case common.hasClient():
		tokens.Exchange = c.exchange(common, common.Issuer, broker.JWT)
	default:
		tokens.PassesOn = true
	}
	return tokens
}

func (k tokenKeys) hasClient() bool { return k.ClientID.IsSet() || k.ClientSecret.IsSet() }

func (c *checker) exchange(keys tokenKeys, issuer yamlfile.At[string], offered broker.TokenType) *Exchange {
	if len(c.tokenSources) == 0 {
		c.problems.Add(keys.ClientID.Position, "auth.client_id and auth.client_secret would do nothing, because no source needs token exchange",
			"Remove the settings for the exchange, or set a source's identity.mode to impersonation.")
		return nil
	}
	c.text("auth.client_id", keys.ClientID, "the client as which the proxy exchanges a caller's token for a source's")
	c.text("auth.client_secret", keys.ClientSecret, "${NAME}, for an environment variable that holds that client's secret")
	for _, source := range c.tokenSources {
		if source.audience.IsSet() && source.audience.Value == keys.Audience.Value {
			c.problems.Add(source.audience.Position, fmt.Sprintf("source %q has the proxy's own audience, so it could log in here with the tokens that it is sent", source.name),
				"Give the source an audience of its own.")
		}
	}
	return &Exchange{issuer, identity.Login{User: keys.ClientID.Value, Password: identity.NewSecret(keys.ClientSecret.Value)}, offered}
}

func (c *checker) issuer(key string, issuer yamlfile.At[string]) {
	if !c.text(key, issuer, "the URL in the tokens' iss claim") {
		return
	}
	if u, err := url.Parse(issuer.Value); err != nil || !auth.Protected(u) || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		c.problems.Add(issuer.Position, fmt.Sprintf("%q is not a plain https URL", key),
			"Write it as https://HOST/PATH, with no user or query. Only an issuer on loopback may use http.")
	}
}

func (c *checker) agentScope(key yamlfile.At[string]) identity.Scope {
	scope, err := identity.ParseScope(key.Value)
	if key.IsSet() && (err != nil || scope.IsZero()) {
		c.problems.Add(key.Position, `"auth.agent_scope" has a scope that cannot be read, or none that narrows`,
			"Write scopes with spaces between them, such as sutura:max_rows:1000 sutura:lifetime:10m.")
	}
	return scope
}
