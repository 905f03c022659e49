// Package identity says who asks, and as whom a statement runs at a source.
package identity

import "time"

// Caller is whoever logged in. It is passed as an argument, never in a context.
type Caller struct {
	Subject string    // the human, or the service
	Agent   string    // who acts for the subject; may be empty
	Task    string    // what the agent is doing; may be empty
	Groups  []string  // matched against a view's or metric's audience
	Expiry  time.Time // zero for a password login
	Token   Secret
}

// Mode says as whom a source's legs run.
type Mode string

// The modes. There is no fallback from one to the other.
const (
	Shared        Mode = "shared"
	Impersonation Mode = "impersonation"
)

// Login is what a source is shown to open a connection.
type Login struct {
	User     string
	Password Secret
}

// Credential runs a caller's leg.
type Credential struct {
	Mode  Mode
	Login Login
}

// Verification runs the checks at boot. It is not a Credential, so neither can stand in for the other.
type Verification struct{ Login Login }
