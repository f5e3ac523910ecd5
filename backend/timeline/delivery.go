package timeline

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Delivery is one witness's count of numbered messages across a drop.
type Delivery struct {
	Before, After *Entry
	Sent          int64 // how far the numbers went on
	Surplus       int64 // how many more than that were applied; negative if fewer
}

// Deliveries compares each witness's last count before the drop with its count after the return.
func (d *Drop) Deliveries() (deliveries []Delivery) {
	holder := d.LastHolder()
	if holder == d.Old {
		return nil
	}
	for _, by := range witnesses {
		var before, previous *Entry
		var latest Delivery
		for _, s := range holder.countedBy(by) {
			// Numbers that went back were started afresh, and prove nothing across that return.
			switch {
			case previous == nil || wentBack(previous, firstBy(s.numbered, by)):
				deliveries, latest, before = append(deliveries, latest), Delivery{}, s.lastCount(by)
			case s == holder || s.Synced != nil:
				latest = s.deliverySince(before)
			}
			previous = lastBy(s.numbered, by)
		}
		deliveries = append(deliveries, latest)
	}
	return slices.DeleteFunc(deliveries, func(delivery Delivery) bool { return delivery.After == nil })
}

// countedBy lists the sessions on the slot, up to this one and oldest first, in which a witness counted messages.
func (s *Session) countedBy(by reconnect.Witness) (sessions []*Session) {
	for ; s != nil; s = s.Previous {
		if lastBy(s.numbered, by) != nil {
			sessions = append(sessions, s)
		}
		if s.Entrance() == Fresh {
			break
		}
	}
	slices.Reverse(sessions)
	return sessions
}

// lastCount is a witness's last count from before the next session. One on another
// clock than the return's must be older by the skew, where there is such a one.
func (s *Session) lastCount(by reconnect.Witness) (last *Entry) {
	for _, entry := range slices.Backward(s.numbered) {
		if entry.Witness() != by {
			continue
		}
		if last = entry; s.Next == nil || !MayPrecede(s.Next.Opened, entry) || entry.Before(s.Detected) && SameClock(entry, s.Detected) {
			break
		}
	}
	return last
}

// deliverySince compares the session's counts with an earlier one. Once the numbers have moved on
// and the handshake is over, a count can make up for the return, and can no longer be held against it.
func (s *Session) deliverySince(before *Entry) (delivery Delivery) {
	for _, after := range s.numbered {
		if after.Witness() != before.Witness() {
			continue
		}
		if wentBack(before, after) {
			break
		}
		sent, surplus := CompareCounts(before.Event, after.Event)
		settled := delivery.Sent > 0 && Over(s.Opened, after, Handshake)
		if !settled || surplus == 0 {
			delivery = Delivery{before, after, sent, surplus}
		}
	}
	return delivery
}

// CompareCounts gives a Delivery's Sent and Surplus, for two events that have both seq and count.
func CompareCounts(before, after *reconnect.Event) (sent, surplus int64) {
	sent = *after.Seq - *before.Seq
	surplus = *after.Count - *before.Count - sent
	if surplus > 0 && *after.Count == *after.Seq {
		surplus = 0 // a message that was missing before the drop has come
	}
	return sent, surplus
}

func wentBack(earlier, later *Entry) bool {
	return *later.Seq < *earlier.Seq || *later.Count < *earlier.Count
}
