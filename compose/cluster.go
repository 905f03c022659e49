package compose

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const loopback = "127.0.0.1"

// hba picks how a role logs in from the start of its name, so that tests never edit the file.
const hba = `
host      all /^` + string(Password) + `_ samehost scram-sha-256
hostssl   all /^` + string(ClientCertificate) + `_ samehost trust clientcert=verify-ca
hostnossl all /^` + string(ClientCertificate) + `_ samehost reject
host      all all samehost trust
`

// loginSetup writes a new cluster's hba.conf and what that needs, and returns further settings.
type loginSetup func(*Server) (settings []string, err error)

func byRoleName(s *Server) ([]string, error) {
	return nil, os.WriteFile(s.path("hba.conf"), []byte(hba), 0o600)
}

// startPostgres makes a cluster in the temporary folder, which the service's account can reach
// wherever the checkout is.
func startPostgres(logins loginSetup) (*Server, error) {
	as, err := serviceAccount()
	if err != nil {
		return nil, err
	}
	bin, err := postgresBin(as)
	if err != nil {
		return nil, err
	}
	home, err := os.MkdirTemp("", homePrefix)
	if err != nil {
		return nil, err
	}
	s := &Server{Bin: bin, Psql: filepath.Join(bin, "psql"), Home: home}
	if err = s.initialise(as, logins); err == nil {
		err = s.start(as)
	}
	if err != nil {
		return nil, errors.Join(err, s.removeData())
	}
	return s, nil
}

const homePrefix = "sutura-compose-"

func (s *Server) path(name string) string { return filepath.Join(s.Home, name) }

func (s *Server) tool(as account, name string, args ...string) error {
	_, err := as.run(filepath.Join(s.Bin, name), append([]string{"--pgdata", s.path("data")}, args...)...)
	return err
}

func (s *Server) initialise(as account, logins loginSetup) error {
	var serverErr, clientErr error
	s.Certificate, serverErr = NewCertificate(s.Home, "server")
	s.ClientCertificate, clientErr = NewCertificate(s.Home, "client")
	settings, loginErr := logins(s)
	if err := errors.Join(serverErr, clientErr, loginErr, as.own(s.Home)); err != nil {
		return err
	}
	args := []string{"--username", Superuser, "--auth=trust", "--no-sync", "--encoding=UTF8",
		"--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"}
	for _, setting := range append(settings,
		"listen_addresses="+loopback, "unix_socket_directories=", "hba_file="+s.path("hba.conf"),
		"cluster_name="+filepath.Base(s.Home), "timezone=UTC", "max_connections=300", "jit=off",
		"fsync=off", "synchronous_commit=off", "full_page_writes=off",
		"ssl=on", "ssl_cert_file="+s.Certificate.Cert, "ssl_key_file="+s.Certificate.Key, "ssl_ca_file="+s.ClientCertificate.Cert,
	) {
		args = append(args, "--set", setting)
	}
	return s.tool(as, "initdb", args...)
}

// start tries more than one port, because another process can take a free one first.
func (s *Server) start(as account) (err error) {
	for range 3 {
		if s.Port, err = freePort(); err != nil {
			return err
		}
		if err = s.tool(as, "pg_ctl", "start", "--wait", "--log", s.path("log"), "-o", fmt.Sprint("-p ", s.Port)); err == nil {
			s.PID, err = s.readPID()
			return err
		}
	}
	log, _ := os.ReadFile(s.path("log"))
	return fmt.Errorf("%w%s", err, tail(log))
}

func (s *Server) readPID() (int, error) {
	text, err := os.ReadFile(s.path("data/postmaster.pid"))
	if err != nil {
		return 0, err
	}
	pid, _, _ := strings.Cut(string(text), "\n")
	return strconv.Atoi(pid)
}

// stop signals the process whose id is in the cluster's own pid file, and waits for it.
func (s *Server) stop() error {
	as, err := serviceAccount()
	if err != nil {
		return err
	}
	return s.tool(as, "pg_ctl", "stop", "--wait", "--mode=immediate")
}

// removeData removes only a folder that startPostgres made, whatever a discovery file says.
func (s *Server) removeData() error {
	if !strings.HasPrefix(filepath.Base(s.Home), homePrefix) {
		return nil
	}
	return os.RemoveAll(s.Home)
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
