package pgwire

import (
	"encoding/json"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

const (
	bearerMechanism = "OAUTHBEARER"
	bearerSeparator = "\x01"
)

var errNoToken = refusal.Mistake(refusal.InvalidAuthorization, "OAuth bearer authentication needs a token")

// askBearer runs SASL OAUTHBEARER (RFC 7628). A client with no token yet is told where to get one.
func (c *conn) askBearer(issuer string) (identity.Secret, error) {
	var first pgproto3.SASLInitialResponse
	if err := c.ask(&pgproto3.AuthenticationSASL{AuthMechanisms: []string{bearerMechanism}}, &first); err != nil {
		return identity.Secret{}, err
	}
	token, ok := bearerToken(string(first.Data))
	switch {
	case first.AuthMechanism != bearerMechanism || !ok:
		return identity.Secret{}, violation("malformed %s message", bearerMechanism)
	case token == "":
		return identity.Secret{}, c.nameIssuer(issuer)
	}
	return identity.NewSecret(token), nil
}

// bearerToken reads "n,,^Aauth=Bearer TOKEN^A^A". Like PostgreSQL, it accepts neither channel binding
// nor a second identity to act as.
func bearerToken(message string) (token string, ok bool) {
	message, ended := strings.CutSuffix(message, bearerSeparator+bearerSeparator)
	fields := strings.Split(message, bearerSeparator)
	if !ended || fields[0] != "n,," && fields[0] != "y,," {
		return "", false
	}
	for _, field := range fields[1:] {
		if value, found := strings.CutPrefix(field, "auth="); found {
			scheme, token, _ := strings.Cut(value, " ")
			return strings.TrimLeft(token, " "), value == "" || strings.EqualFold(scheme, "Bearer")
		}
	}
	return "", false
}

// nameIssuer always ends the login: the client comes back on a new connection.
func (c *conn) nameIssuer(issuer string) error {
	discovery, _ := json.Marshal(map[string]string{ // text always encodes
		"status":               "invalid_token",
		"openid-configuration": strings.TrimSuffix(issuer, "/") + "/.well-known/openid-configuration",
	})
	if err := c.ask(&pgproto3.AuthenticationSASLContinue{Data: discovery}, &pgproto3.SASLResponse{}); err != nil {
		return err
	}
	return errNoToken
}
