package transport

import "sync"

// A delay line holds about as much as a TCP window, and charges each parcel for
// its upkeep so that tiny ones are bounded too.
const (
	maxDelayed = 1 << 20
	parcelCost = 128
)

// delayLine delivers delayed data in order while its sender reads on. It costs
// nothing when empty, and its zero value is ready for one sender.
type delayLine struct {
	mu      sync.Mutex
	shrunk  sync.Cond
	parcels []parcel
	size    int
}

type parcel struct {
	size    int
	deliver func() // waits until it is due
}

func (d *delayLine) busy() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.size > 0
}

// add blocks while the line is full.
func (d *delayLine) add(size int, deliver func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.waitBelow(maxDelayed)
	if d.size == 0 {
		go d.run()
	}
	d.parcels = append(d.parcels, parcel{size: size + parcelCost, deliver: deliver})
	d.size += size + parcelCost
}

// drain waits until everything is delivered.
func (d *delayLine) drain() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.waitBelow(1)
}

func (d *delayLine) waitBelow(size int) {
	d.shrunk.L = &d.mu
	for d.size >= size {
		d.shrunk.Wait()
	}
}

func (d *delayLine) run() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for len(d.parcels) > 0 {
		next := d.parcels[0]
		d.mu.Unlock()
		next.deliver()
		d.mu.Lock()
		d.parcels, d.size = d.parcels[1:], d.size-next.size
		d.shrunk.Signal()
	}
	d.parcels = nil
}
