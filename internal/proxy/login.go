package proxy

import (
	"context"
	"errors"
	"fmt"

	"github.com/sutura-proxy/sutura-proxy/internal/auth"
	"github.com/sutura-proxy/sutura-proxy/internal/config"
	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

func (p *Proxy) openAuthenticator(ctx context.Context) (authenticator auth.Authenticator, err error) {
	switch login := p.config.Auth.(type) {
	case config.Password:
		authenticator = auth.NewPassword(login.Password)
	case config.Direct:
		authenticator, err = p.openOIDC(ctx, login)
	}
	return authenticator, err
}

// openOIDC lets the boot go on without an issuer that is down, since that can pass by itself.
func (p *Proxy) openOIDC(ctx context.Context, login config.Direct) (auth.Authenticator, error) {
	oidc := auth.NewOIDC(login.Issuer.Value, login.Audience)
	err := oidc.Discover(ctx)
	if misnamed, ok := errors.AsType[*auth.MisnamedError](err); ok {
		return nil, yamlfile.Problem{
			Position: login.Issuer.Position,
			Message:  fmt.Sprintf("the issuer calls itself %q, so none of its tokens would match", misnamed.Discovered),
			Fix:      "Set auth.issuer to exactly that name, if it is the issuer that you mean.",
		}
	}
	if err != nil {
		p.log.Warn("the issuer is unavailable, and logins fail until it is back", "issuer", login.Issuer.Value, "error", err)
	}
	return oidc, nil
}
