package auth

import "time"

// AgeKeys makes it seem that the keys were fetched too long ago.
func (o *OIDC) AgeKeys() {
	aged := *o.provider.current.Load()
	aged.until = time.Now().Add(-time.Second)
	o.provider.current.Store(&aged)
}
