package provider

import (
	"context"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"
)

var (
	_ op.TokenExchangeStorage               = (*storage)(nil)
	_ op.TokenExchangeTokensVerifierStorage = (*storage)(nil)
)

// TrustGateway lets the proxy exchange another provider's tokens here, as it would a gateway's assertions.
func (p *Provider) TrustGateway(gateway *Provider) {
	p.storage.gateway.Store(op.NewAccessTokenVerifier(gateway.URL(), &op.OpenIDKeySet{Storage: gateway.storage}))
}

// VerifyExchangeSubjectToken is asked about a token that is not one of the provider's own.
func (s *storage) VerifyExchangeSubjectToken(ctx context.Context, token string, kind oidc.TokenType) (id, subject string, _ Claims, _ error) {
	gateway := s.gateway.Load()
	if gateway == nil || kind != oidc.JWTTokenType {
		return "", "", nil, oidc.ErrInvalidGrant()
	}
	claims, err := op.VerifyAccessToken[*oidc.AccessTokenClaims](ctx, token, gateway)
	if err != nil {
		return "", "", nil, err
	}
	return claims.JWTID, claims.Subject, claims.Claims, nil
}

// ValidateTokenExchangeRequest runs once the client's secret and the subject's token have been checked.
func (*storage) ValidateTokenExchangeRequest(_ context.Context, request op.TokenExchangeRequest) error {
	switch {
	case request.GetClientID() != Proxy:
		return oidc.ErrUnauthorizedClient()
	case len(request.GetAudience()) != 1:
		return oidc.ErrInvalidTarget()
	}
	request.SetRequestedTokenType(oidc.AccessTokenType)
	return nil
}

// CreateTokenExchangeRequest has nothing to keep, since a JWT says all there is.
func (*storage) CreateTokenExchangeRequest(context.Context, op.TokenExchangeRequest) error {
	return nil
}

// GetPrivateClaimsFromTokenExchangeRequest carries the user's name over, and adds the proxy to the chain of actors.
func (*storage) GetPrivateClaimsFromTokenExchangeRequest(_ context.Context, request op.TokenExchangeRequest) (Claims, error) {
	offered := request.GetExchangeSubjectTokenClaims()
	return Claims{"preferred_username": offered["preferred_username"], "act": Claims{"sub": Proxy, "act": offered["act"]}}, nil
}
