package hub

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestWorkLeftWithAHeldLockIsDoneInOrderBeforeTheNextHolders(t *testing.T) {
	var m mailbox
	var done []string
	note := func(what string) func() { return func() { done = append(done, what) } }
	m.leave(1, note("at once"))

	m.Lock()
	m.leave(1, note("first"))
	m.leave(0, note("second"))
	assert.Equal(t, []string{"at once"}, done)
	m.Unlock()

	m.Lock()
	assert.Equal(t, []string{"at once", "first", "second"}, done)
	m.Unlock()
}

func TestAFullMailboxMakesItsSenderDoTheWork(t *testing.T) {
	var m mailbox
	var worked bool
	returned := make(chan bool)
	m.Lock()
	m.leave(maxWaiting, func() {})
	go func() {
		m.leave(1, func() { worked = true })
		returned <- worked
	}()
	assert.Eventually(t, func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		return m.bytes > maxWaiting
	}, time.Minute, time.Millisecond)
	m.Unlock()
	assert.True(t, <-returned)
}

func TestWorkThatPanicsCostsNeitherTheLockNorTheWorkBehindIt(t *testing.T) {
	var m mailbox
	var worked bool
	m.Lock()
	m.leave(0, func() { panic("a bug") })
	m.leave(0, func() { worked = true })
	m.Unlock()

	assert.Panics(t, m.Lock)
	m.leave(0, func() {})
	assert.True(t, worked)
}
