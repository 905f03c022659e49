package provider

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"
)

// storage is an op.Storage in memory.
type storage struct {
	unoffered
	key      signingKey
	lifetime atomic.Int64
	gateway  atomic.Pointer[op.AccessTokenVerifier]

	signIns   sync.Map // of signIn, by id
	devices   sync.Map // of op.DeviceAuthorizationState, by user code
	codes     sync.Map // of the keys to those two, by authorization code and by device code
	refreshes sync.Map // of grant, by refresh token
}

func newStorage(key *rsa.PrivateKey) *storage {
	s := &storage{key: signingKey{key}}
	s.lifetime.Store(int64(10 * time.Minute))
	return s
}

func load[T any](from *sync.Map, key string) (*T, error) {
	found, _ := from.Load(key)
	if value, ok := found.(T); ok {
		return &value, nil
	}
	return nil, oidc.ErrInvalidGrant()
}

func (s *storage) expiry() time.Time { return time.Now().Add(time.Duration(s.lifetime.Load())) }

func (s *storage) CreateAccessToken(context.Context, op.TokenRequest) (string, time.Time, error) {
	return rand.Text(), s.expiry(), nil
}

// CreateAccessAndRefreshTokens spends the refresh token that was used.
func (s *storage) CreateAccessAndRefreshTokens(_ context.Context, request op.TokenRequest, used string) (id, refresh string, _ time.Time, _ error) {
	s.refreshes.Delete(used)
	refresh = rand.Text()
	s.refreshes.Store(refresh, grant{client: Desktop, subject: request.GetSubject(), scopes: request.GetScopes()})
	return rand.Text(), refresh, s.expiry(), nil
}

func (s *storage) TokenRequestByRefreshToken(_ context.Context, token string) (op.RefreshTokenRequest, error) {
	return load[grant](&s.refreshes, token)
}

func (*storage) GetPrivateClaimsFromScopes(_ context.Context, _, _ string, scopes []string) (Claims, error) {
	return Claims{"scope": strings.Join(scopes, " ")}, nil
}

func (*storage) SetUserinfoFromScopes(_ context.Context, info *oidc.UserInfo, subject, _ string, _ []string) error {
	info.Subject = subject
	return nil
}

func (*storage) Health(context.Context) error { return nil }

// grant is what a subject has let a client have.
type grant struct {
	client, subject string
	scopes          []string
}

func (g *grant) GetClientID() string              { return g.client }
func (g *grant) GetSubject() string               { return g.subject }
func (g *grant) GetScopes() []string              { return g.scopes }
func (g *grant) SetCurrentScopes(scopes []string) { g.scopes = scopes }
func (*grant) GetAudience() []string              { return []string{Proxy} }
func (*grant) GetAMR() []string                   { return nil }
func (*grant) GetAuthTime() time.Time             { return time.Time{} }

type signingKey struct{ private *rsa.PrivateKey }

func (signingKey) ID() string                                  { return "only" }
func (signingKey) SignatureAlgorithm() jose.SignatureAlgorithm { return jose.RS256 }
func (k signingKey) Key() any                                  { return k.private }

type publicKey struct{ signingKey }

func (k publicKey) Algorithm() jose.SignatureAlgorithm { return k.SignatureAlgorithm() }
func (publicKey) Use() string                          { return oidc.KeyUseSignature }
func (k publicKey) Key() any                           { return &k.private.PublicKey }

func (s *storage) SigningKey(context.Context) (op.SigningKey, error) { return s.key, nil }
func (s *storage) KeySet(context.Context) ([]op.Key, error)          { return []op.Key{publicKey{s.key}}, nil }

func (s *storage) SignatureAlgorithms(context.Context) ([]jose.SignatureAlgorithm, error) {
	return []jose.SignatureAlgorithm{s.key.SignatureAlgorithm()}, nil
}

// unoffered turns down the parts of op.Storage that the proxy never uses.
type unoffered struct{}

func (unoffered) TerminateSession(context.Context, string, string) error {
	return errors.ErrUnsupported
}

func (unoffered) RevokeToken(context.Context, string, string, string) *oidc.Error {
	return oidc.ErrRequestNotSupported()
}

func (unoffered) GetRefreshTokenInfo(context.Context, string, string) (string, string, error) {
	return "", "", errors.ErrUnsupported
}

func (unoffered) SetUserinfoFromToken(context.Context, *oidc.UserInfo, string, string, string) error {
	return errors.ErrUnsupported
}

func (unoffered) SetIntrospectionFromToken(context.Context, *oidc.IntrospectionResponse, string, string, string) error {
	return errors.ErrUnsupported
}

func (unoffered) SetUserinfoFromTokenExchangeRequest(context.Context, *oidc.UserInfo, op.TokenExchangeRequest) error {
	return errors.ErrUnsupported
}

func (unoffered) VerifyExchangeActorToken(context.Context, string, oidc.TokenType) (string, string, Claims, error) {
	return "", "", nil, errors.ErrUnsupported
}

func (unoffered) GetKeyByIDAndClientID(context.Context, string, string) (*jose.JSONWebKey, error) {
	return nil, errors.ErrUnsupported
}

func (unoffered) ValidateJWTProfileScopes(context.Context, string, []string) ([]string, error) {
	return nil, errors.ErrUnsupported
}
