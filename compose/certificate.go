package compose

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"
)

// Certificate is the PEM files of a self-signed certificate for 127.0.0.1, and for no host name.
// Cert also serves as its own CA.
type Certificate struct{ Cert, Key string }

// NewCertificate writes name.crt and name.key in dir.
func NewCertificate(dir, name string) (Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Certificate{}, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: name},
		IPAddresses: []net.IP{net.ParseIP(loopback)},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().AddDate(10, 0, 0),
	}
	cert, certErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	c := Certificate{filepath.Join(dir, name+".crt"), filepath.Join(dir, name+".key")}
	return c, errors.Join(certErr, keyErr, writePEM(c.Cert, "CERTIFICATE", cert), writePEM(c.Key, "PRIVATE KEY", private))
}

func writePEM(path, label string, der []byte) error {
	return os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}), 0o600)
}
