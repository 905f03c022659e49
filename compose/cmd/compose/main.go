// Command compose starts or stops the services that a checkout's tests share.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/compose"
)

func main() {
	if err := run(strings.Join(os.Args[1:], " ")); err != nil {
		fmt.Fprintln(os.Stderr, "compose:", err)
		os.Exit(1)
	}
}

func run(command string) error {
	switch command {
	case "up":
		s, err := compose.Up()
		if err == nil {
			fmt.Printf("PostgreSQL 18 is up: %s -U %s %s\n", s.Psql, compose.Superuser, s.URL("postgres"))
		}
		return err
	case "down":
		return compose.Down()
	}
	return errors.New("usage: compose up|down")
}
