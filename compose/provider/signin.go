package provider

import (
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"time"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"
)

const signInPath = "/sign-in"

// signInPage completes a code flow, which it knows by its id, or a device flow, by its user_code.
type signInPage struct {
	storage  *storage
	callback func(ctx context.Context, id string) string
}

func (p signInPage) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, id := r.PostFormValue("name"), r.FormValue("id")
	switch {
	case name == "":
		_, _ = io.WriteString(w, `<!doctype html><form method="post"><label>Name <input name="name"></label> <button>Sign in</button></form>`)
	case p.storage.approveSignIn(id, name):
		http.Redirect(w, r, p.callback(r.Context(), id), http.StatusSeeOther)
	case p.storage.approveDevice(r.FormValue("user_code"), name):
		_, _ = io.WriteString(w, "Your device is signed in.")
	default:
		http.NotFound(w, r)
	}
}

// signIn is an op.AuthRequest.
type signIn struct {
	grant
	id    string
	asked oidc.AuthRequest
}

func (s *signIn) GetID() string                      { return s.id }
func (s *signIn) Done() bool                         { return s.subject != "" }
func (s *signIn) GetNonce() string                   { return s.asked.Nonce }
func (s *signIn) GetState() string                   { return s.asked.State }
func (s *signIn) GetRedirectURI() string             { return s.asked.RedirectURI }
func (s *signIn) GetResponseType() oidc.ResponseType { return s.asked.ResponseType }
func (s *signIn) GetResponseMode() oidc.ResponseMode { return s.asked.ResponseMode }
func (*signIn) GetACR() string                       { return "" }

func (s *signIn) GetCodeChallenge() *oidc.CodeChallenge {
	return &oidc.CodeChallenge{Challenge: s.asked.CodeChallenge, Method: s.asked.CodeChallengeMethod}
}

func (s *storage) CreateAuthRequest(_ context.Context, asked *oidc.AuthRequest, _ string) (op.AuthRequest, error) {
	started := signIn{grant: grant{client: asked.ClientID, scopes: asked.Scopes}, id: rand.Text(), asked: *asked}
	s.signIns.Store(started.id, started)
	return &started, nil
}

func (s *storage) AuthRequestByID(_ context.Context, id string) (op.AuthRequest, error) {
	return load[signIn](&s.signIns, id)
}

func (s *storage) SaveAuthCode(_ context.Context, id, code string) error {
	s.codes.Store(code, id)
	return nil
}

func (s *storage) AuthRequestByCode(ctx context.Context, code string) (op.AuthRequest, error) {
	id, err := load[string](&s.codes, code)
	if err != nil {
		return nil, err
	}
	return s.AuthRequestByID(ctx, *id)
}

func (s *storage) DeleteAuthRequest(_ context.Context, id string) error {
	s.signIns.Delete(id)
	return nil
}

func (s *storage) approveSignIn(id, subject string) bool {
	started, err := load[signIn](&s.signIns, id)
	if err == nil {
		started.subject = subject
		s.signIns.Store(id, *started)
	}
	return err == nil
}

func (s *storage) StoreDeviceAuthorization(_ context.Context, client, deviceCode, userCode string, expires time.Time, scopes []string) error {
	s.codes.Store(deviceCode, userCode)
	s.devices.Store(userCode, op.DeviceAuthorizationState{ClientID: client, Audience: []string{Proxy}, Scopes: scopes, Expires: expires})
	return nil
}

// GetDeviceAuthorizatonState is spelt as op spells it.
func (s *storage) GetDeviceAuthorizatonState(_ context.Context, _, deviceCode string) (*op.DeviceAuthorizationState, error) {
	userCode, err := load[string](&s.codes, deviceCode)
	if err != nil {
		return nil, err
	}
	return load[op.DeviceAuthorizationState](&s.devices, *userCode)
}

func (s *storage) approveDevice(userCode, subject string) bool {
	state, err := load[op.DeviceAuthorizationState](&s.devices, userCode)
	if err == nil {
		state.Subject, state.Done = subject, true
		s.devices.Store(userCode, *state)
	}
	return err == nil
}
