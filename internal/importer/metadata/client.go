package metadata

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/auth"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
)

// Server is a metadata service.
type Server struct {
	URL   string          // its parameters narrow the tables that are listed
	Token identity.Secret // may be empty
}

const maxReplyBytes = 256 << 20

// A redirect is to a sign-in page, or would take the token somewhere that nobody named.
var client = &http.Client{
	Timeout:       2 * time.Minute,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Locate splits the URL. Its error does not quote it, since it may hold a password.
func (s Server) Locate() (base *url.URL, filter url.Values, _ error) {
	base, err := url.Parse(s.URL)
	if err == nil {
		filter, err = url.ParseQuery(base.RawQuery)
	}
	if err != nil || !auth.Protected(base) || base.User != nil {
		return nil, nil, errors.New("write the server's URL as https://HOST/PATH, with no user or password; only a server on loopback may use http")
	}
	base.RawQuery = ""
	return base, filter, nil
}

// Ask decodes the JSON of a reply. It posts the body, if there is one.
func (s Server) Ask(ctx context.Context, address *url.URL, body []byte, reply any) error {
	response, err := s.send(ctx, address, body)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReplyBytes))
	switch {
	case err != nil:
		return fmt.Errorf("reading the reply of %s: %w", address.Path, err)
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("%s answered with HTTP %d: %s", address.Path, response.StatusCode, s.Quote(string(data)))
	case json.Unmarshal(data, reply) != nil:
		return fmt.Errorf("%s did not answer with the JSON of its API: %s", address.Path, s.Quote(string(data)))
	}
	return nil
}

func (s Server) send(ctx context.Context, address *url.URL, body []byte) (*http.Response, error) {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if token := s.Token.Reveal(); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return client.Do(request)
}

// Quote makes the server's words fit for an error: short, and without the token.
func (s Server) Quote(words string) string { return fmt.Sprintf("%.300q", s.Token.Scrub(words)) }

// Pages joins the pages of a list. The cursor is empty for the first, and after the last.
func Pages[T any](page func(cursor string) (items []T, next string, _ error)) (all []T, _ error) {
	for cursor, seen := "", map[string]bool{}; !seen[cursor]; {
		items, next, err := page(cursor)
		if all = append(all, items...); err != nil || next == "" {
			return all, err
		}
		seen[cursor], cursor = true, next
	}
	return nil, errors.New("the server's pages go round in a circle")
}
