package compose

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Trino describes a Trino 434 of one node, on loopback and with no login. Properties are written as name=value.
type Trino struct {
	Properties []string
	Plugins    []string // the only ones that it loads, which makes it start sooner
	Catalogs   map[string][]string
}

// trinoJVM is the jvm.config that Trino's manual recommends.
var trinoJVM = []string{
	"-server", "-Xmx8G", "-XX:+UseG1GC", "-XX:G1HeapRegionSize=32M", "-XX:+ExplicitGCInvokesConcurrent",
	"-XX:+ExitOnOutOfMemoryError", "-XX:-OmitStackTraceInFastThrow", "-XX:ReservedCodeCacheSize=512M",
	"-XX:PerMethodRecompilationCutoff=10000", "-XX:PerBytecodeRecompilationCutoff=10000",
	"-Djdk.attach.allowAttachSelf=true", "-Djdk.nio.maxCachedBufferSize=2000000",
	"-XX:+UnlockDiagnosticVMOptions", "-XX:+UseAESCTRIntrinsics", "-XX:-G1UsePreventiveGC",
}

// Start runs the server until the test ends, and returns its URL.
func (c Trino) Start(t testing.TB) string {
	t.Helper()
	prefix, home := Conda(t, "trino-server=434"), t.TempDir()
	installed := filepath.Join(prefix, "opt", "trino-server")
	url, err := c.configure(home, installed)
	if err != nil {
		t.Fatal(err)
	}
	java := exec.Command(filepath.Join(prefix, "bin", "java"), slices.Concat(trinoJVM, []string{
		"-Dconfig=etc/config.properties", "-cp", filepath.Join(installed, "lib", "*"), "io.trino.server.TrinoServer",
	})...)
	java.Dir = home
	Spawn(t, java, regexp.MustCompile("SERVER STARTED"))
	return url
}

func (c Trino) configure(home, installed string) (url string, err error) {
	port, err := freePort()
	url = fmt.Sprintf("http://%s:%d", loopback, port)
	write := func(name string, properties []string) error {
		return os.WriteFile(filepath.Join(home, "etc", name+".properties"), []byte(strings.Join(properties, "\n")), 0o600)
	}
	err = errors.Join(err, os.MkdirAll(filepath.Join(home, "etc", "catalog"), 0o700), os.Mkdir(filepath.Join(home, "plugin"), 0o700),
		write("config", append([]string{
			"node.environment=test", "node.bind-ip=" + loopback, "node.internal-address=" + loopback,
			fmt.Sprint("http-server.http.port=", port), "http-server.log.enabled=false", "discovery.uri=" + url,
			"shutdown.grace-period=0s",
		}, c.Properties...)))
	for name, properties := range c.Catalogs {
		err = errors.Join(err, write("catalog/"+name, properties))
	}
	for _, name := range c.Plugins {
		err = errors.Join(err, os.Symlink(filepath.Join(installed, "plugin", name), filepath.Join(home, "plugin", name)))
	}
	return url, err
}
