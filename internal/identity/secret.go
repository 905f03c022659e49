package identity

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"regexp"
	"strings"
)

const redacted = "[secret]"

// Secret is a token or password. No formatter, logger or encoder can print it, even as an
// unexported field of another value, because a closure holds the text.
type Secret struct{ text func() string }

// NewSecret wraps text.
func NewSecret(text string) Secret { return Secret{func() string { return text }} }

// Reveal returns the text, for the one call that sends it.
func (s Secret) Reveal() string {
	if s.text == nil {
		return ""
	}
	return s.text()
}

// tokenText matches a JWT from its start, however much of it there is.
var tokenText = regexp.MustCompile(`eyJ[\w.-]{8,}`)

// Scrub removes the secret, and anything that looks like a token, from what another system said.
func (s Secret) Scrub(said string) string {
	if text := s.Reveal(); text != "" {
		said = strings.NewReplacer(text, redacted, url.QueryEscape(text), redacted).Replace(said)
	}
	return tokenText.ReplaceAllString(said, redacted)
}

// Equal compares digests, so that its time tells neither the text nor its length.
func (s Secret) Equal(other Secret) bool {
	a, b := sha256.Sum256([]byte(s.Reveal())), sha256.Sum256([]byte(other.Reveal()))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1
}

// Format implements fmt.Formatter.
func (Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, redacted) }

// LogValue implements slog.LogValuer.
func (Secret) LogValue() slog.Value { return slog.StringValue(redacted) }

// MarshalText implements encoding.TextMarshaler.
func (Secret) MarshalText() ([]byte, error) { return []byte(redacted), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Secret) UnmarshalText(text []byte) error {
	*s = NewSecret(string(text))
	return nil
}
