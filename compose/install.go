package compose

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// postgresBin finds or installs PostgreSQL 18, and returns the folder of its programs.
func postgresBin(as account) (string, error) {
	if program, err := exec.LookPath("postgres"); err == nil {
		if program, err = filepath.EvalSymlinks(program); err == nil && isPostgres18(as, program) {
			return filepath.Dir(program), nil
		}
	}
	prefix, err := install(as, "postgresql=18")
	if err != nil {
		return "", fmt.Errorf("PATH has no PostgreSQL 18, and it cannot be installed from conda-forge: %w", err)
	}
	return filepath.Join(prefix, "bin"), nil
}

func isPostgres18(as account, program string) bool {
	version, err := as.run(program, "--version")
	return err == nil && strings.Contains(version, "(PostgreSQL) 18")
}

// install puts a conda-forge package in the cache, once for all checkouts, and returns its prefix.
func install(as account, spec string) (string, error) {
	cache, err := as.cacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "sutura-proxy", strings.ReplaceAll(spec, "=", "-"))
	return prefix, fillOnce(prefix, func() error {
		_, err := account{}.run("micromamba", "create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", spec)
		return err
	})
}
