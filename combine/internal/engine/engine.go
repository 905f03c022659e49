// Package engine is DuckDB inside one worker process: locked-down instances, Arrow in and out by data
// chunks, and errors in PostgreSQL's terms. Only a worker may use it, since a fault in C ends the process.
package engine

import (
	"fmt"
	"os"
	"path/filepath"
)

// Each idle instance holds threads and a few megabytes.
const maxKeptSources = 8

// Engine is the combiner's instance, and one more for each source path. It serves one session at a time.
type Engine struct {
	workingSet int64
	combiner   *instance
	sources    map[access]*instance
}

// access is what an instance may read. The zero value is nothing.
type access struct {
	path     string // with links resolved, so that pointing a link elsewhere takes effect
	database bool   // a DuckDB file, not a folder
}

// Open starts the combiner's instance.
func Open(workingSet int64) (*Engine, error) {
	combiner, err := openInstance(workingSet, access{})
	if err != nil {
		return nil, err
	}
	return &Engine{workingSet: workingSet, combiner: combiner, sources: map[access]*instance{}}, nil
}

// Begin starts a session that can read one folder or database file, or nothing if readable is empty.
func (e *Engine) Begin(readable string) (*Session, error) {
	if readable == "" {
		return e.combiner.begin()
	}
	allowed, err := accessTo(readable)
	if err != nil {
		return nil, unreadable().Because(err)
	}
	source, err := e.source(allowed)
	if err != nil {
		return nil, err
	}
	return source.begin()
}

func (e *Engine) source(allowed access) (*instance, error) {
	if kept, ok := e.sources[allowed]; ok {
		return kept, nil
	}
	if len(e.sources) == maxKeptSources {
		for _, kept := range e.sources {
			kept.close()
		}
		clear(e.sources)
	}
	source, err := openInstance(e.workingSet, allowed)
	if err != nil {
		return nil, err
	}
	e.sources[allowed] = source
	return source, nil
}

func accessTo(readable string) (access, error) {
	path, err := filepath.EvalSymlinks(readable)
	if err != nil {
		return access{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return access{}, err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return access{}, fmt.Errorf("%s is neither a folder nor a file", readable)
	}
	return access{path: path, database: !info.IsDir()}, nil
}
