package compose

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// account is the system user that a service runs as. The zero account is the current user.
type account struct{ other *syscall.Credential }

// serviceAccount is the current user, or nobody in place of root, as which PostgreSQL will not run.
func serviceAccount() (account, error) {
	if os.Geteuid() != 0 {
		return account{}, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return account{}, err
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	return account{&syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}, errors.Join(uidErr, gidErr)
}

// cacheDir is one that the account can read. Root's own is inside a home that others cannot enter.
func (a account) cacheDir() (string, error) {
	if a.other != nil {
		return "/var/cache", nil
	}
	return os.UserCacheDir()
}

func (a account) run(program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Dir, command.SysProcAttr = "/", &syscall.SysProcAttr{Credential: a.other}
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", filepath.Base(program), err, tail(output))
	}
	return string(output), nil
}

// own gives the account a folder and all that is in it.
func (a account) own(dir string) error {
	if a.other == nil {
		return nil
	}
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Lchown(path, int(a.other.Uid), int(a.other.Gid)))
	})
}

func tail(output []byte) []byte { return output[max(len(output)-1000, 0):] }
