package auth

import "time"

// AgeKeys makes it seem that the keys were fetched too long ago.
func (o *OIDC) AgeKeys() {
	o.current.Store(&verifier{o.current.Load().IDTokenVerifier, time.Now().Add(-time.Second)})
}
