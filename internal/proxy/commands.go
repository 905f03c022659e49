package proxy

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/sutura-proxy/sutura-proxy/internal/progress"
)

// Check makes every boot check, and does not listen. It tells a person how far it has come.
func Check(ctx context.Context, configPath string, out *os.File) error {
	display := progress.New(out)
	defer display.Clear()
	warnings := slog.NewTextHandler(display, &slog.HandlerOptions{Level: slog.LevelWarn})
	p, err := Open(ctx, configPath, Options{Log: slog.New(warnings), Progress: display.Show})
	if err != nil {
		return err
	}
	defer p.Close()
	_, err = fmt.Fprintln(display, "verified", p.Digest())
	return err
}

// Serve listens once every boot check has passed, and serves until ctx ends. SIGHUP reloads the catalog.
func Serve(ctx context.Context, configPath string, log *slog.Logger) error {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP) // before the boot, which one would otherwise end
	defer signal.Stop(hangups)
	p, err := Open(ctx, configPath, Options{Log: log})
	if err != nil {
		return err
	}
	defer p.Close()
	if err := p.Listen(); err != nil {
		return err
	}
	var reloading sync.WaitGroup
	defer reloading.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	reloading.Go(func() { p.reloadOn(ctx, hangups) })
	return p.Serve(ctx)
}
