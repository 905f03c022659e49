package yamlfile

import (
	"fmt"
	"regexp"
)

// Variables looks up an environment variable, as os.LookupEnv does.
type Variables func(name string) (string, bool)

// reference matches an escaped ${, a whole ${NAME}, or else a ${ that starts neither.
var reference = regexp.MustCompile(`\$\$\{|\$\{[A-Za-z_]\w*\}|\$\{`)

func (d decoder) expand(v value) (string, bool) {
	if d.variables == nil {
		return v.text, true
	}
	before := len(*d.problems)
	text := reference.ReplaceAllStringFunc(v.text, func(match string) string { return d.replacement(v, match) })
	return text, len(*d.problems) == before
}

func (d decoder) replacement(v value, match string) string {
	switch match {
	case "$${":
		return "${"
	case "${":
		d.problems.Add(v.at, v.name+" has a ${ that does not start a ${NAME}", "Write ${NAME}, or $${ for the text ${.")
		return ""
	}
	name := match[len("${") : len(match)-len("}")]
	text, ok := d.variables(name)
	if !ok {
		d.problems.Add(v.at, fmt.Sprintf("the environment variable %s is not set", name),
			"Set it, or write the value here.")
	}
	return text
}
