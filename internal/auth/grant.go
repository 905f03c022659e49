package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
)

// ErrDenied marks a grant that the issuer turned down, as against one that it could not answer.
var ErrDenied = errors.New("the issuer refused")

// Client asks an issuer's token endpoint for tokens.
type Client struct {
	provider *Provider
	id       string
	style    atomic.Int32 // the oauth2.AuthStyle that has worked
}

// Client returns the issuer's client of that id.
func (p *Provider) Client(id string) *Client { return &Client{provider: p, id: id} }

// Grant returns an access token. The form's grant_type is client_credentials unless it says otherwise.
// An error holds neither the secret nor a token.
func (c *Client) Grant(ctx context.Context, secret identity.Secret, form url.Values) (identity.Secret, error) {
	endpoint, err := c.provider.Discover(ctx)
	if err != nil {
		return identity.Secret{}, err
	}
	known := oauth2.AuthStyle(c.style.Load())
	request := clientcredentials.Config{
		ClientID: c.id, ClientSecret: secret.Reveal(), TokenURL: endpoint.TokenURL, EndpointParams: form,
		AuthStyle: cmp.Or(known, oauth2.AuthStyleInHeader),
	}
	token, err := request.Token(WithClient(ctx))
	// oauth2's own detection would send every failed request twice.
	if known == oauth2.AuthStyleAutoDetect && blamesClient(err) {
		request.AuthStyle = oauth2.AuthStyleInParams
		token, err = request.Token(WithClient(ctx))
	}
	if err != nil {
		return identity.Secret{}, ExplainGrant(err, secret)
	}
	c.style.Store(int32(request.AuthStyle))
	return identity.NewSecret(token.AccessToken), nil
}

func blamesClient(err error) bool {
	said, ok := errors.AsType[*oauth2.RetrieveError](err)
	return ok && (said.Response.StatusCode == http.StatusUnauthorized ||
		slices.Contains([]string{"invalid_client", "unauthorized_client", "invalid_request"}, said.ErrorCode))
}

// ExplainGrant rewrites an error of the oauth2 package, which can quote a whole response, so that it
// holds neither the secret that was sent nor a token.
func ExplainGrant(err error, sent identity.Secret) error {
	said, ok := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case !ok:
		return errors.New(sent.Scrub(err.Error()))
	case said.Response.StatusCode >= http.StatusInternalServerError, said.Response.StatusCode == http.StatusTooManyRequests:
		return fmt.Errorf("the token endpoint answered with status %d", said.Response.StatusCode)
	}
	return fmt.Errorf("%w with status %d: %.300q", ErrDenied, said.Response.StatusCode, sent.Scrub(said.ErrorCode+": "+said.ErrorDescription))
}
