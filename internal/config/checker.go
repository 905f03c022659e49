package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
)

// checker turns keys into settings. It goes on after a problem, with a zero value, to find the others.
type checker struct {
	problems yamlfile.Problems
	folder   string
	mode     mode // empty when the file's is wrong
	// tokenSources are the sources that need a token of the caller's. The auth block must be able to get one.
	tokenSources []tokenSource
}

// required reports whether a key has a value. What completes the sentence "Set it to ...".
func required[T any](c *checker, key string, value yamlfile.At[T], what string) bool {
	if value.IsMissing() {
		c.problems.Add(value.Position, fmt.Sprintf("%q is missing", key), fmt.Sprintf("Set it to %s.", what))
	}
	return value.IsSet()
}

// oneOf returns a required key's value, or "" when that is none of the choices.
func oneOf[T ~string](c *checker, key string, value yamlfile.At[T], choices ...T) T {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	what := strings.Join(names, " or ")
	if !required(c, key, value, what) {
		return ""
	}
	if !slices.Contains(choices, value.Value) {
		c.problems.Add(value.Position, fmt.Sprintf("%q cannot be %q", key, value.Value), fmt.Sprintf("Set it to %s.", what))
		return ""
	}
	return value.Value
}

// text is required for a string, which may not be blank either.
func (c *checker) text(key string, value yamlfile.At[string], what string) bool {
	if value.IsSet() && strings.TrimSpace(value.Value) == "" {
		c.problems.Add(value.Position, fmt.Sprintf("%q is empty", key), fmt.Sprintf("Set it to %s.", what))
		return false
	}
	return required(c, key, value, what)
}

// existingPath returns a required path, resolved, or "" when there is nothing there.
func (c *checker) existingPath(key string, value yamlfile.At[string], what string) string {
	if !c.text(key, value, what) {
		return ""
	}
	path := c.resolve(value.Value)
	if _, err := os.Stat(path); err != nil {
		// The path is not quoted: it may be a private key, pasted in place of its file's name.
		c.problems.Add(value.Position, fmt.Sprintf("%q cannot be opened: %v", key, errors.Unwrap(err)),
			fmt.Sprintf("Set it to %s. A relative path starts at this file's folder.", what))
		return ""
	}
	return path
}

func (c *checker) resolve(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.folder, path)
}
