// Package auth turns what a client presents into a caller, and speaks to the issuer of its token.
package auth

import (
	"context"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
)

// Attempt is what a client presents.
type Attempt struct {
	User     string // a label, unless it is the client id of a service
	Password identity.Secret
	Client   string // its address
}

// Authenticator checks a login. It fails with a *refusal.Error that holds no part of the password:
// 28P01 when the password is at fault, and 28000 when it could not be checked.
type Authenticator interface {
	Login(ctx context.Context, attempt Attempt) (identity.Caller, error)
}
