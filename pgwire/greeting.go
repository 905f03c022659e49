package pgwire

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/session"
)

// greeting is a client's StartupMessage. pgproto3's decoder is not used, because it rejects the
// minor versions that must be negotiated, and loses the parameters' order.
type greeting struct {
	version    uint32
	user       string
	database   string
	settings   []session.Setting
	extensions []string // of the protocol; none is known
}

func parseGreeting(version uint32, body []byte) (greeting, error) {
	if major := version >> 16; major != 3 {
		return greeting{}, refusal.Mistake(refusal.FeatureNotSupported,
			"unsupported frontend protocol %d.%d: server supports 3.0 to 3.2", major, version&0xffff)
	}
	pairs, err := parsePairs(string(body))
	if err != nil {
		return greeting{}, err
	}
	g := greeting{version: version}
	var options string
	for _, pair := range pairs {
		switch {
		case pair.Name == "user":
			g.user = pair.Value
		case pair.Name == "database":
			g.database = pair.Value
		case pair.Name == "options":
			options = pair.Value
		case strings.HasPrefix(pair.Name, "_pq_."):
			g.extensions = append(g.extensions, pair.Name)
		default:
			g.settings = append(g.settings, pair)
		}
	}
	if g.user == "" {
		return greeting{}, refusal.Mistake(refusal.InvalidAuthorization, "no PostgreSQL user name specified in startup packet")
	}
	// As in PostgreSQL, a parameter of its own outranks the same one in the options.
	optional, err := parseOptions(options)
	g.database, g.settings = strings.ToValidUTF8(cmp.Or(g.database, g.user), "?"), append(optional, g.settings...)
	return g, err
}

func parsePairs(body string) ([]session.Setting, error) {
	var pairs []session.Setting
	for body != "\x00" {
		name, rest, _ := strings.Cut(body, "\x00")
		value, rest, terminated := strings.Cut(rest, "\x00")
		if name == "" || !terminated {
			return nil, violation("invalid startup packet layout: expected terminator as last byte")
		}
		pairs, body = append(pairs, session.Setting{Name: name, Value: value}), rest
	}
	return pairs, nil
}

// parseOptions reads "-c name=value", "-cname=value" and "--name=value".
func parseOptions(options string) ([]session.Setting, error) {
	var settings []session.Setting
	for words := splitWords(options); len(words) > 0; words = words[1:] {
		word := words[0]
		if word == "-c" && len(words) > 1 {
			words = words[1:]
			word += words[0]
		}
		name, value, assigns := strings.Cut(word, "=")
		if !assigns || (!strings.HasPrefix(name, "-c") && !strings.HasPrefix(name, "--")) {
			return nil, refusal.Mistake(refusal.SyntaxError, "invalid command-line argument for server process: %s", word).
				WithHint("Write each option as -c name=value.")
		}
		settings = append(settings, session.Setting{Name: strings.ReplaceAll(name[2:], "-", "_"), Value: value})
	}
	return settings, nil
}

// splitWords splits at spaces. A backslash makes the next character ordinary.
func splitWords(text string) []string {
	var words []string
	var word strings.Builder
	escaped := false
	for _, r := range text {
		switch {
		case !escaped && r == '\\':
			escaped = true
		case escaped || !unicode.IsSpace(r):
			escaped = false
			word.WriteRune(r)
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	if word.Len() > 0 {
		words = append(words, word.String())
	}
	return words
}
