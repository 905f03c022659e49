package auth

import (
	"encoding/json"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
)

type claims struct {
	Groups groups `json:"groups"`
	// Actor is RFC 8693's current actor. Those nested in it are history, and grant nothing.
	Actor *struct {
		Subject string `json:"sub"`
	} `json:"act"`
}

// groups is a list, which some issuers write as a bare string when it has one member.
type groups []string

func (g *groups) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*g = make(groups, 1)
		return json.Unmarshal(data, &(*g)[0])
	}
	return json.Unmarshal(data, (*[]string)(g))
}

func callerOf(verified *oidc.IDToken, token identity.Secret) (identity.Caller, error) {
	const hint = "Ask the issuer's operator to correct the token's claims."
	var c claims
	switch {
	case verified.Claims(&c) != nil:
		return identity.Caller{}, rejected("the token's groups or act claim has the wrong type", hint)
	case verified.Subject == "":
		return identity.Caller{}, rejected("the token names no subject", hint)
	case c.Actor != nil && c.Actor.Subject == "":
		return identity.Caller{}, rejected("the token's act claim names no agent", hint)
	}
	caller := identity.Caller{Subject: verified.Subject, Groups: c.Groups, Expiry: verified.Expiry, Token: token}
	if c.Actor != nil {
		caller.Agent = c.Actor.Subject
	}
	return caller, nil
}
