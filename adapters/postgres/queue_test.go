package postgres

import (
	"strings"
	"testing"
	"testing/synctest"
)

func TestSubjectsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(1)
		served := make(chan string, 10)
		for _, subject := range strings.Split("aaaaabbc", "") {
			go func() {
				if q.enter(t.Context(), subject) == nil {
					served <- subject
				}
			}()
			synctest.Wait()
		}
		var order string
		for range 8 {
			order += <-served
			synctest.Wait()
			q.leave()
		}
		if synctest.Wait(); order != "aabcabaa" || len(q.lines) > 0 {
			t.Errorf("served %s, and %d lines are left", order, len(q.lines))
		}
	})
}
