package inbox

import "slices"

// leaders keeps the first few of many items in some order, without sorting them all.
type leaders[T any] struct {
	limit   int
	compare func(a, b T) int
	items   []T
	full    bool // the first limit items are sorted, and nothing after the last of them can lead
}

func newLeaders[T any](limit int, compare func(a, b T) int) *leaders[T] {
	return &leaders[T]{limit: max(limit, 1), compare: compare}
}

func (l *leaders[T]) offer(item T) {
	if l.full && l.compare(item, l.items[l.limit-1]) >= 0 {
		return
	}
	if l.items = append(l.items, item); len(l.items) == 2*l.limit {
		l.items, l.full = l.sorted(), true
	}
}

func (l *leaders[T]) sorted() []T {
	slices.SortFunc(l.items, l.compare)
	return l.items[:min(len(l.items), l.limit)]
}
