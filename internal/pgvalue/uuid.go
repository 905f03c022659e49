package pgvalue

import (
	"encoding/hex"
	"regexp"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// UUID returns the uuid with these 16 bytes.
func UUID(id []byte) Value {
	return Value{Type: sqltype.Of(sqltype.UUID), Text: string(AppendUUID(nil, id))}
}

// AppendUUID writes 16 bytes as a uuid's text.
func AppendUUID(dst, id []byte) []byte {
	for _, size := range [...]int{4, 2, 2, 2} {
		dst, id = append(hex.AppendEncode(dst, id[:size]), '-'), id[size:]
	}
	return hex.AppendEncode(dst, id)
}

const uuidPattern = `(?:[[:xdigit:]]{4}-?){7}[[:xdigit:]]{4}`

var uuidSyntax = regexp.MustCompile(`^(?:` + uuidPattern + `|\{` + uuidPattern + `\})$`)

func parseUUID(text string) (Value, error) {
	if !uuidSyntax.MatchString(text) {
		return Value{}, invalidSyntax(sqltype.UUID, text)
	}
	return UUID(uuidBytes(text)), nil
}

// uuidBytes reads text that matches uuidSyntax.
func uuidBytes(text string) []byte {
	id, _ := hex.DecodeString(strings.ReplaceAll(strings.Trim(text, "{}"), "-", ""))
	return id
}
