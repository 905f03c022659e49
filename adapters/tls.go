package adapters

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"

	"github.com/sutura-proxy/sutura-proxy/internal/loopback"
)

// TLSMode says how the connection to a source is protected. No mode encrypts without verifying.
type TLSMode string

// The modes.
const (
	TLSNone   TLSMode = "none"   // plaintext
	TLSVerify TLSMode = "verify" // the source's certificate and host name are checked
	TLSMutual TLSMode = "mutual" // and the proxy shows a certificate of its own
)

// TLS is a source's `tls` setting. CA, Cert and Key are paths of PEM files.
type TLS struct {
	Mode TLSMode `yaml:"mode"`
	CA   string  `yaml:"ca"` // default: the system's roots
	Cert string  `yaml:"cert"`
	Key  string  `yaml:"key"`
}

// Config reads the files, and returns the client configuration for a host: nil for plaintext.
func (t TLS) Config(host string) (*tls.Config, error) {
	if err := t.check(host); err != nil {
		return nil, err
	}
	if t.Mode != TLSVerify && t.Mode != TLSMutual {
		return nil, nil
	}
	roots, err := t.roots()
	if err != nil {
		return nil, err
	}
	config := &tls.Config{ServerName: host, RootCAs: roots, MinVersion: tls.VersionTLS12}
	if t.Mode == TLSMutual {
		own, err := tls.LoadX509KeyPair(t.Cert, t.Key)
		if err != nil {
			return nil, fmt.Errorf("tls.cert and tls.key: %w", err)
		}
		config.Certificates = []tls.Certificate{own}
	}
	return config, nil
}

func (t TLS) check(host string) error {
	switch t.Mode {
	case "":
		if t != (TLS{}) {
			return errors.New("tls has no mode: set tls.mode to verify or mutual")
		}
		if !loopback.Host(host) {
			return fmt.Errorf("tls may be left out only on loopback, and %s is not: set tls.mode to verify, mutual or none", host)
		}
	case TLSNone:
		if t != (TLS{Mode: TLSNone}) {
			return errors.New("tls.mode none uses no ca, cert or key: remove them, or set tls.mode to verify or mutual")
		}
	case TLSVerify:
		if t.Cert != "" || t.Key != "" {
			return errors.New("tls.mode verify uses no cert or key: remove them, or set tls.mode to mutual")
		}
	case TLSMutual:
		if t.Cert == "" || t.Key == "" {
			return errors.New("tls.mode mutual needs a client certificate: set tls.cert and tls.key")
		}
	default:
		return fmt.Errorf("tls.mode %q is unknown: use none, verify or mutual", t.Mode)
	}
	return nil
}

// roots returns nil for the system's.
func (t TLS) roots() (*x509.CertPool, error) {
	if t.CA == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(t.CA)
	if err != nil {
		return nil, fmt.Errorf("tls.ca: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("tls.ca: %s holds no PEM certificate", t.CA)
	}
	return roots, nil
}
