package auth

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

var errTokenExpired = rejected("the token has expired", "Get a new token, and connect again.")

// explain says which check failed. go-oidc's errors quote the token's claims, so only the one about
// its keys is kept. Most have no type, and are known by how they start; the tests pin each.
func explain(err error, token identity.Secret, issuer, audience string) *refusal.Error {
	says := func(start string) bool { return strings.HasPrefix(err.Error(), start) }
	fromIssuer := fmt.Sprintf("Use an access token from %s as the password.", issuer)
	expired, isExpired := errors.AsType[*oidc.TokenExpiredError](err)
	switch {
	case isExpired && expired.Expiry.IsZero():
		return rejected("the token has no expiry", fromIssuer)
	case isExpired:
		return errTokenExpired
	case says("oidc: current time"):
		return rejected("the token is not valid yet", "Check the clocks of the issuer and the proxy.")
	case says("oidc: id token issued by a different provider"):
		return rejected("the token is from another issuer", fromIssuer)
	case says("oidc: expected audience"):
		return rejected("the token is for another audience", fmt.Sprintf("Ask for a token with the audience %q.", audience))
	case says("oidc: malformed jwt: unexpected signature algorithm"):
		return rejected("the token is unsigned, or not signed with an asymmetric algorithm", fromIssuer)
	case looksCutOff(token.Reveal()):
		return rejected(fmt.Sprintf("the token looks cut off, after %d bytes", len(token.Reveal())),
			"odbc.ini keeps 990 bytes and psql's prompt 4,095. Pass the token in the connection string or in PGPASSWORD.")
	case says("failed to verify signature: fetching keys"):
		return issuerUnavailable(err)
	case says("failed to verify signature"):
		return rejected("the token's signature matches none of the issuer's keys", fromIssuer)
	default:
		return rejected("the password is not a well-formed token", fromIssuer)
	}
}

// signatureLengths are those of ES256 and EdDSA, ES384, ES512, and RSA at 2048, 3072 and 4096 bits, in base64.
var signatureLengths = []int{86, 128, 176, 342, 512, 683}

// looksCutOff reports whether text starts as a signed token does, and stops short of a whole signature.
func looksCutOff(text string) bool {
	parts := strings.Split(text, ".")
	return strings.HasPrefix(text, "eyJ") &&
		(len(parts) < 3 || len(parts) == 3 && !slices.Contains(signatureLengths, len(parts[2])))
}

func rejected(message, hint string) *refusal.Error {
	return refusal.Mistake(refusal.InvalidPassword, "%s", message).WithHint("%s", hint)
}

func issuerUnavailable(cause error) *refusal.Error {
	return refusal.Mistake(refusal.InvalidAuthorization, "the token cannot be checked, because its issuer is unavailable").
		WithHint("Try again later. The operator's log has the cause.").Because(cause)
}
