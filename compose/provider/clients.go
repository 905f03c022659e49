package provider

import (
	"context"
	"time"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"
)

// client is an op.Client.
type client struct {
	id     string
	kind   op.ApplicationType
	method oidc.AuthMethod
	grants []oidc.GrantType
}

var clients = []client{
	{Proxy, op.ApplicationTypeWeb, oidc.AuthMethodBasic, []oidc.GrantType{oidc.GrantTypeTokenExchange}},
	{Dashboard, op.ApplicationTypeWeb, oidc.AuthMethodBasic, []oidc.GrantType{oidc.GrantTypeClientCredentials}},
	{Desktop, op.ApplicationTypeNative, oidc.AuthMethodNone, []oidc.GrantType{oidc.GrantTypeCode, oidc.GrantTypeDeviceCode, oidc.GrantTypeRefreshToken}},
}

func (c client) GetID() string                       { return c.id }
func (c client) ApplicationType() op.ApplicationType { return c.kind }
func (c client) AuthMethod() oidc.AuthMethod         { return c.method }
func (c client) GrantTypes() []oidc.GrantType        { return c.grants }
func (client) RedirectURIs() []string                { return []string{"http://127.0.0.1/callback"} } // on any port
func (client) PostLogoutRedirectURIs() []string      { return nil }
func (client) ResponseTypes() []oidc.ResponseType    { return []oidc.ResponseType{oidc.ResponseTypeCode} }
func (client) LoginURL(id string) string             { return signInPath + "?id=" + id }
func (client) AccessTokenType() op.AccessTokenType   { return op.AccessTokenTypeJWT }
func (client) IDTokenLifetime() time.Duration        { return time.Minute }
func (client) DevMode() bool                         { return false }
func (client) IsScopeAllowed(string) bool            { return true }
func (client) IDTokenUserinfoClaimsAssertion() bool  { return false }
func (client) ClockSkew() time.Duration              { return 0 }

func (client) RestrictAdditionalIdTokenScopes() func([]string) []string     { return unrestricted }
func (client) RestrictAdditionalAccessTokenScopes() func([]string) []string { return unrestricted }

func unrestricted(scopes []string) []string { return scopes }

func (*storage) GetClientByClientID(_ context.Context, id string) (op.Client, error) {
	for _, c := range clients {
		if c.id == id {
			return c, nil
		}
	}
	return nil, oidc.ErrInvalidClient()
}

func (s *storage) ClientCredentials(ctx context.Context, id, secret string) (op.Client, error) {
	c, err := s.GetClientByClientID(ctx, id)
	if err != nil || !op.IsConfidentialType(c) || secret != Secret {
		return nil, oidc.ErrInvalidClient()
	}
	return c, nil
}

func (s *storage) AuthorizeClientIDSecret(ctx context.Context, id, secret string) error {
	_, err := s.ClientCredentials(ctx, id, secret)
	return err
}

func (*storage) ClientCredentialsTokenRequest(_ context.Context, id string, scopes []string) (op.TokenRequest, error) {
	return &grant{client: id, subject: id, scopes: scopes}, nil
}
