package signin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/oauth2"

	"github.com/sutura-proxy/sutura-proxy/internal/auth"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
)

const (
	passwordLength = 20 // of base32: 100 bits
	// reuseTime is how long one token serves, so that a pool that opens at once renews it once.
	reuseTime = 30 * time.Second
	lockRetry = 20 * time.Millisecond
)

// ErrSignedOut means that only the person can get another token.
var ErrSignedOut = errors.New("you are not signed in: run `sutura-proxy login`")

// File is the path of one person's sign-in, which only they can read. Processes can share it.
type File string

// DefaultFile is in the user's configuration folder.
func DefaultFile() (File, error) {
	folder, err := os.UserConfigDir()
	return File(filepath.Join(folder, "sutura-proxy", "login.json")), err
}

type saved struct {
	Client   Client    `json:"client"`
	Password string    `json:"password"`
	Access   string    `json:"access_token"`
	Refresh  string    `json:"refresh_token"`
	Expiry   time.Time `json:"expiry"` // zero if the issuer did not say
	Renew    time.Time `json:"renew"`
}

// Password is what tools on this machine show in place of a token.
func (f File) Password() (identity.Secret, error) {
	s, err := f.read()
	if err == nil && s.Password == "" {
		err = ErrSignedOut
	}
	return identity.NewSecret(s.Password), err
}

// Token returns an access token with nearly all of its life ahead, since a session ends when it does.
// While that cannot be had, it returns the last one for as long as that is valid.
func (f File) Token(ctx context.Context) (token identity.Secret, err error) {
	err = f.update(ctx, func(s *saved) error {
		if err := s.renew(ctx); err != nil && !s.valid() {
			return err
		}
		token = identity.NewSecret(s.Access)
		return nil
	})
	return token, err
}

func (s *saved) valid() bool {
	return s.Access != "" && (s.Expiry.IsZero() || time.Now().Before(s.Expiry))
}

func (s *saved) renew(ctx context.Context) error {
	switch {
	case time.Now().Before(s.Renew):
		return nil
	case s.Refresh == "":
		return ErrSignedOut
	}
	config, err := s.Client.config(ctx)
	if err != nil {
		return err
	}
	// The issuer may spend the refresh token, so its answer must be saved even if nobody waits for it.
	token, err := config.TokenSource(auth.WithClient(context.WithoutCancel(ctx)), &oauth2.Token{RefreshToken: s.Refresh}).Token()
	if err == nil {
		s.keep(token)
		return nil
	}
	if err = auth.ExplainGrant(err, identity.NewSecret(s.Refresh)); errors.Is(err, auth.ErrDenied) {
		return fmt.Errorf("%w (%w)", ErrSignedOut, err)
	}
	return err
}

func (s *saved) keep(token *oauth2.Token) {
	reuse := reuseTime
	if !token.Expiry.IsZero() {
		reuse = min(reuse, time.Until(token.Expiry)/10)
	}
	s.Access, s.Refresh, s.Expiry, s.Renew = token.AccessToken, token.RefreshToken, token.Expiry, time.Now().Add(reuse)
}

// update holds a lock, because an issuer may end a sign-in whose refresh token is used twice.
func (f File) update(ctx context.Context, change func(*saved) error) error {
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o700); err != nil {
		return err
	}
	lock := flock.New(string(f) + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	s, err := f.read()
	if err != nil {
		return err
	}
	if err := change(&s); err != nil {
		return err
	}
	return f.write(s)
}

func (f File) read() (s saved, err error) {
	text, err := os.ReadFile(string(f))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return s, nil
	case err == nil && json.Unmarshal(text, &s) != nil:
		return s, fmt.Errorf("%s is not a sign-in: remove it, or name another file", f)
	}
	return s, err
}

// write replaces the file whole, so that a reader never sees half of it.
func (f File) write(s saved) error {
	draft, err := os.CreateTemp(filepath.Dir(string(f)), ".login-*") // for its owner alone
	if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(draft).Encode(s), draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return os.Rename(draft.Name(), string(f))
}
