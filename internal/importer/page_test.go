package importer

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

func TestAnyTextIsReadBackUnchanged(t *testing.T) {
	texts := rapid.OneOf(rapid.StringN(1, 20, -1), rapid.StringMatching(`[a-z:#'"\\,\[\]{}|>*&!%@ \n-]{1,8}`), rapid.SampledFrom([]string{"null", "~", "<<", "a::b", "0x1"}))
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Filter(utf8.ValidString).Draw(t, "text")
		top := section{page: &page{}}
		top.line("# " + Omission{text, text}.String())
		top.open("mapping").text(text, text)
		top.list("list", []string{text, text})
		var read struct {
			Mapping yamlfile.Map[string] `yaml:"mapping"`
			List    []string             `yaml:"list"`
		}
		var problems yamlfile.Problems
		written := top.page.String()
		yamlfile.Decode("catalog", []byte(written), &read, &problems)
		if problems != nil || strings.Count(written, "\n") != len(top.page.parts) ||
			len(read.Mapping) != 1 || read.Mapping[0].Name != text || read.Mapping[0].Value != text || len(read.List) != 2 || read.List[1] != text {
			t.Fatalf("read %+v and %v from:\n%s", read, problems, written)
		}
	})
}
