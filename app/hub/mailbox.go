package hub

import "sync"

// maxWaiting is how many events may be left in a mailbox before their senders wait too.
const maxWaiting = 20_000

// mailbox is a lock with which work can be left. Senders of events need not wait
// out a flush, and whoever takes the lock still sees all that came before.
type mailbox struct {
	held sync.Mutex

	mu      sync.Mutex
	waiting []func()
	events  int
}

// Lock takes the lock, and does the waiting work in order.
func (m *mailbox) Lock() {
	m.held.Lock()
	m.empty()
}

func (m *mailbox) Unlock() { m.held.Unlock() }

// leave has work on so many events done under the lock, now or by its next holder.
func (m *mailbox) leave(events int, work func()) {
	m.mu.Lock()
	m.waiting, m.events = append(m.waiting, work), m.events+events
	full := m.events > maxWaiting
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
	m.waiting, m.events = nil, 0
	m.mu.Unlock()
	for _, work := range waiting {
		work()
	}
}
