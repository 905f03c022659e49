package scalar

import "sync"

// memoSize bounds what a column of patterns can pile up.
const memoSize = 32

// memo remembers recent results, because a pattern is nearly always the same on every row.
func memo[K comparable, V any](compute func(K) (V, error)) func(K) (V, error) {
	var mu sync.Mutex
	known := map[K]func() (V, error){}
	return func(key K) (V, error) {
		mu.Lock()
		result, ok := known[key]
		if !ok {
			if len(known) == memoSize {
				clear(known)
			}
			result = sync.OnceValues(func() (V, error) { return compute(key) })
			known[key] = result
		}
		mu.Unlock()
		return result()
	}
}
