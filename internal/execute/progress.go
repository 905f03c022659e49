package execute

import "sync"

// Progress hears how far a step of Verify has come: first with none done, and last with all.
type Progress func(step string, done, total int)

// begin returns what to call, from any goroutine, as each of the step's things is done.
func (e *Engine) begin(step string, total int) (advance func()) {
	if e.options.Progress == nil || total == 0 {
		return func() {}
	}
	var mu sync.Mutex
	done := 0
	e.options.Progress(step, done, total)
	return func() {
		mu.Lock()
		defer mu.Unlock()
		done++
		e.options.Progress(step, done, total)
	}
}
