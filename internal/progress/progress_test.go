package progress

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlyATerminalIsRedrawn(t *testing.T) {
	for terminal, want := range map[bool]string{
		false: "checking: 2\na warning\n",
		true:  "|checking: 0 of 2|checking: 1 of 2|a warning\n|checking: 2 of 2|",
	} {
		var out strings.Builder
		d := &Display{out: &out, terminal: terminal}
		d.Show("checking", 0, 2)
		d.Show("checking", 1, 2)
		_, _ = fmt.Fprintln(d, "a warning")
		d.Show("checking", 2, 2)
		d.Clear()
		if got := strings.ReplaceAll(out.String(), eraseLine, "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
