package live

import "sync"

// outbox lines up the sockets that have something to write, so that a tick's
// frames share one goroutine and do not each wake their own.
//
// A client that has stopped reading holds up one writer, and leaves the line
// while it does. Those behind it go out with the next flush, a tick later at most.
type outbox struct {
	mu      sync.Mutex
	waiting []*socket
}

func (o *outbox) add(k *socket) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.waiting = append(o.waiting, k)
}

// flush starts a writer if anything waits. It does not block.
func (o *outbox) flush() {
	if first := o.next(); first != nil {
		go func() {
			for k := first; k != nil; k = o.next() {
				k.write()
			}
		}()
	}
}

func (o *outbox) next() (k *socket) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.waiting) > 0 {
		k, o.waiting[0] = o.waiting[0], nil
		o.waiting = o.waiting[1:]
	}
	return k
}
