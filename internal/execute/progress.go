package execute

import "iter"

// Progress hears how far a step of Verify has come: first with none done, and last with all.
type Progress func(step string, done, total int)

func reporting[T any](e *Engine, step string, things []T) iter.Seq[T] {
	report := func(done int) {
		if e.options.Progress != nil && len(things) > 0 {
			e.options.Progress(step, done, len(things))
		}
	}
	return func(yield func(T) bool) {
		report(0)
		for i := 0; i < len(things) && yield(things[i]); i++ {
			report(i + 1)
		}
	}
}
