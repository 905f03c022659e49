package auth

import (
	"context"
	"fmt"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
)

// clockSkew is how far ahead of ours a gateway's clock may be.
const clockSkew = time.Minute

// Policy is what a token needs besides its issuer's signature.
type Policy struct {
	Audience    string
	MaxLifetime time.Duration  // from iat to exp; zero for any
	Agents      identity.Scope // narrows every token that has an act claim
}

// OIDC admits the holder of a token that one issuer signed for one audience.
type OIDC struct {
	provider *Provider
	policy   Policy
}

// NewOIDC returns the authenticator of both direct and behind-gateway mode.
func NewOIDC(provider *Provider, policy Policy) *OIDC { return &OIDC{provider, policy} }

// Login implements Authenticator.
func (o *OIDC) Login(ctx context.Context, attempt Attempt) (identity.Caller, error) {
	verified, err := o.provider.verify(ctx, attempt.Password, o.policy.Audience)
	if err != nil {
		return identity.Caller{}, err
	}
	if err := o.checkLifetime(verified); err != nil {
		return identity.Caller{}, err
	}
	return callerOf(verified, attempt.Password, o.policy.Agents)
}

// checkLifetime looks at the clock too, since an iat in the future would stretch the limit.
func (o *OIDC) checkLifetime(token *oidc.IDToken) error {
	limit := o.policy.MaxLifetime
	if limit == 0 || token.Expiry.Sub(token.IssuedAt) <= limit && time.Until(token.Expiry) <= limit+clockSkew {
		return nil
	}
	return rejected(fmt.Sprintf("the gateway's assertion has no iat, or lasts longer than %s", limit),
		"Have the gateway issue shorter assertions, or raise auth.max_lifetime.")
}
