package hub

import (
	"slices"
	"sync"
)

// maxWaiting is how many bytes the work in a mailbox may hold before its senders wait too.
const maxWaiting = 8 << 20

// mailbox is a lock with which work can be left. Senders of events need not wait
// out a flush, and whoever takes the lock still sees all that came before.
type mailbox struct {
	held sync.Mutex

	mu      sync.Mutex
	waiting []func()
	bytes   int
}

// Lock takes the lock, and does the waiting work in order.
func (m *mailbox) Lock() {
	m.held.Lock()
	emptied := false
	defer func() {
		if !emptied { // the work panicked, before the caller could defer its Unlock
			m.held.Unlock()
		}
	}()
	m.empty()
	emptied = true
}

func (m *mailbox) Unlock() { m.held.Unlock() }

// leave has work that holds so many bytes done under the lock, now or by its next holder.
func (m *mailbox) leave(bytes int, work func()) {
	m.mu.Lock()
	m.waiting, m.bytes = append(m.waiting, work), m.bytes+bytes
	full := m.bytes > maxWaiting
	m.mu.Unlock()

	if full {
		m.held.Lock()
	} else if !m.held.TryLock() {
		return
	}
	defer m.held.Unlock()
	m.empty()
}

func (m *mailbox) empty() {
	m.mu.Lock()
	waiting := m.waiting
	m.waiting, m.bytes = nil, 0
	m.mu.Unlock()
	defer func() { // after a panic, the other senders' work must not be lost
		m.mu.Lock()
		defer m.mu.Unlock()
		m.waiting = slices.Insert(m.waiting, 0, waiting...)
	}()
	for len(waiting) > 0 {
		work := waiting[0]
		waiting = waiting[1:]
		work()
	}
}
