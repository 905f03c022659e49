package auth

import (
	"context"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// SingleUser is the subject of a password login, since the client's user name is only a label.
const SingleUser = "single-user"

// Password admits whoever knows one password.
type Password struct{ want identity.Secret }

// NewPassword returns the authenticator of single-user mode. An empty password admits nobody.
func NewPassword(password identity.Secret) Password { return Password{password} }

// Login implements Authenticator.
func (p Password) Login(_ context.Context, attempt Attempt) (identity.Caller, error) {
	if !p.want.Equal(attempt.Password) || p.want.Reveal() == "" {
		return identity.Caller{}, refusal.Mistake(refusal.InvalidPassword, "password authentication failed")
	}
	return identity.Caller{Subject: SingleUser}, nil
}
