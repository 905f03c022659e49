// Package signin gets a person's tokens from their issuer, and keeps them fresh in a file.
package signin

import (
	"context"
	"crypto/rand"
	"fmt"

	"golang.org/x/oauth2"

	"github.com/sutura-proxy/sutura-proxy/internal/auth"
)

// Client is a public OAuth client of an issuer.
type Client struct {
	Issuer   string   `json:"issuer"`
	ID       string   `json:"id"`
	Audience string   `json:"audience,omitempty"` // for the issuers that must be told
	Scopes   []string `json:"scopes"`
}

// Flow has a person approve a client.
type Flow func(ctx context.Context, config *oauth2.Config, options ...oauth2.AuthCodeOption) (*oauth2.Token, error)

// SignIn runs a flow and saves its tokens. It reports whether they can be renewed without the person.
func (f File) SignIn(ctx context.Context, client Client, flow Flow) (renewable bool, err error) {
	config, err := client.config(ctx)
	if err != nil {
		return false, err
	}
	var options []oauth2.AuthCodeOption
	if client.Audience != "" {
		options = append(options, oauth2.SetAuthURLParam("audience", client.Audience))
	}
	token, err := flow(auth.WithClient(ctx), config, options...)
	if err != nil {
		return false, fmt.Errorf("signing in: %w", err)
	}
	return token.RefreshToken != "", f.update(ctx, func(s *saved) error {
		if s.Password == "" { // tools have stored it, so it outlives a sign-in
			s.Password = rand.Text()[:passwordLength]
		}
		s.Client = client
		s.keep(token)
		return nil
	})
}

func (c Client) config(ctx context.Context) (*oauth2.Config, error) {
	endpoint, err := auth.NewProvider(c.Issuer).Discover(ctx)
	if err != nil {
		return nil, fmt.Errorf("finding the issuer: %w", err)
	}
	endpoint.AuthStyle = oauth2.AuthStyleInParams // a public client has no secret
	return &oauth2.Config{ClientID: c.ID, Endpoint: endpoint, Scopes: c.Scopes}, nil
}
