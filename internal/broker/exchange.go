package broker

import (
	"context"
	"errors"
	"net/url"

	"github.com/sutura-proxy/sutura-proxy/internal/auth"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
)

// TokenType is RFC 8693's name for what a caller logged in with.
type TokenType string

// The types.
const (
	AccessToken TokenType = "urn:ietf:params:oauth:token-type:access_token"
	JWT         TokenType = "urn:ietf:params:oauth:token-type:jwt"
)

const exchangeGrant = "urn:ietf:params:oauth:grant-type:token-exchange"

// Exchange trades a caller's token at an issuer, by RFC 8693.
type Exchange struct {
	provider *auth.Provider
	client   *auth.Client
	secret   identity.Secret
	offered  TokenType
}

// NewExchange takes the proxy's own client id and secret at the issuer.
func NewExchange(provider *auth.Provider, client identity.Login, offered TokenType) *Exchange {
	return &Exchange{provider, provider.Client(client.User), client.Password, offered}
}

// Token implements Supplier. It checks what the issuer returns as strictly as a login.
func (e *Exchange) Token(ctx context.Context, caller identity.Caller, audience string) (identity.Caller, error) {
	token, err := e.client.Grant(ctx, e.secret, url.Values{
		"grant_type":           {exchangeGrant},
		"subject_token":        {caller.Token.Reveal()},
		"subject_token_type":   {string(e.offered)},
		"requested_token_type": {string(AccessToken)},
		"audience":             {audience},
	})
	switch {
	case errors.Is(err, auth.ErrDenied):
		return identity.Caller{}, unavailable("the issuer refused to exchange your token").Because(err)
	case err != nil:
		return identity.Caller{}, unavailable("the issuer is unavailable").
			WithHint("Try again later. The operator's log has the cause.").Because(err)
	case token.Equal(caller.Token):
		return identity.Caller{}, unavailable("the issuer returned your own token, which is never sent to a source")
	}
	holder, err := e.provider.Verify(ctx, token, audience)
	switch {
	case err != nil:
		return identity.Caller{}, unavailable("the exchanged token is not valid").Because(err)
	case holder.Subject != caller.Subject:
		return identity.Caller{}, unavailable("the exchanged token names another subject")
	}
	return holder, nil
}
