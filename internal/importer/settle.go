package importer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/yamlfile"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// settle takes out of the draft what fails a check, and then what stood on that, until the rest passes.
func (d *Draft) settle(ctx context.Context, source Source) (string, error) {
	folder, err := os.MkdirTemp("", "sutura-import")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	for len(d.Views) > 0 {
		written := d.write(source.Name())
		err := check(ctx, filepath.Join(folder, "catalog.yaml"), written.String(), source)
		if err == nil {
			return written.String(), nil
		}
		problems, ok := errors.AsType[yamlfile.Problems](err)
		if !ok {
			return "", err
		}
		if !d.remove(written, problems) {
			return "", fmt.Errorf("the draft does not load: %w", err)
		}
	}
	if len(d.Omitted) == 0 {
		return "", errors.New("nothing could be carried: the input has no definition in this format")
	}
	return "", errors.New("nothing could be carried")
}

func check(ctx context.Context, path, text string, source Source) error {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return err
	}
	bundle, err := semantic.Load(path, []string{source.Name()})
	if err != nil {
		return err
	}
	return source.Verify(ctx, bundle)
}

// remove reports whether any of the problems was in a part that it could take out.
func (d *Draft) remove(written *page, problems yamlfile.Problems) bool {
	removed := map[*part]bool{}
	for _, problem := range problems {
		if problem.Line == 0 {
			continue
		}
		if failed := written.parts[problem.Line-1]; failed != nil && !removed[failed] {
			removed[failed] = true
			failed.remove()
			d.Omit(failed.what, "%s", strings.TrimPrefix(problem.Message, failed.what+": "))
		}
	}
	return len(removed) > 0
}
