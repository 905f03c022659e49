// Package auth turns the password that a client sends into a caller.
package auth

import (
	"context"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
)

// Authenticator checks a login. It fails with a *refusal.Error that holds no part of the password:
// 28P01 when the password is at fault, and 28000 when it could not be checked.
type Authenticator interface {
	Login(ctx context.Context, password identity.Secret) (identity.Caller, error)
}
