package auth

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// SingleUser is the subject of a password login, since the client's user name is only a label.
const SingleUser = "single-user"

// Password admits whoever knows one password.
type Password struct{ want identity.Secret }

// NewPassword returns the authenticator of single-user mode. An empty password admits nobody.
func NewPassword(password identity.Secret) Password { return Password{password} }

// Login implements Authenticator. It compares digests, so that its time does not tell the length either.
func (p Password) Login(_ context.Context, password identity.Secret) (identity.Caller, error) {
	given, want := sha256.Sum256([]byte(password.Reveal())), sha256.Sum256([]byte(p.want.Reveal()))
	if subtle.ConstantTimeCompare(given[:], want[:]) != 1 || password.Reveal() == "" {
		return identity.Caller{}, refusal.Mistake(refusal.InvalidPassword, "password authentication failed")
	}
	return identity.Caller{Subject: SingleUser}, nil
}
