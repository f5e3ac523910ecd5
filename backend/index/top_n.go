package index

import "slices"

// topN keeps the first few of many items in some order, without sorting them all.
type topN[T any] struct {
	limit   int
	compare func(a, b T) int
	items   []T
	full    bool // the first limit items are sorted, and anything after the last of them can be ignored
}

func newTopN[T any](limit int, compare func(a, b T) int) *topN[T] {
	return &topN[T]{limit: max(limit, 1), compare: compare}
}

func (l *topN[T]) offer(item T) {
	if l.full && l.compare(item, l.items[l.limit-1]) >= 0 {
		return
	}
	if l.items = append(l.items, item); len(l.items) == 2*l.limit {
		l.items, l.full = l.sorted(), true
	}
}

func (l *topN[T]) sorted() []T {
	slices.SortFunc(l.items, l.compare)
	return l.items[:min(len(l.items), l.limit)]
}
