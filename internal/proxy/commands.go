package proxy

import (
	"context"
	"log/slog"
)

// Check makes every boot check, and does not listen.
func Check(ctx context.Context, configPath string, log *slog.Logger) error {
	p, err := Open(ctx, configPath, Options{Log: log})
	if err != nil {
		return err
	}
	p.Close()
	return nil
}

// Serve listens once every boot check has passed, and serves until ctx ends.
func Serve(ctx context.Context, configPath string, log *slog.Logger) error {
	p, err := Open(ctx, configPath, Options{Log: log})
	if err != nil {
		return err
	}
	defer p.Close()
	if err := p.Listen(); err != nil {
		return err
	}
	return p.Serve(ctx)
}
