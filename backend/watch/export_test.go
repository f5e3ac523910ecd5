package watch

// SetBudget shrinks the memory that a Watcher allows itself, in bytes.
func (w *Watcher) SetBudget(budget int) { w.budget, w.limit = budget, budget/2*3 }

// Weight is the memory that a Watcher counts itself as using, in bytes.
func (w *Watcher) Weight() int { return w.weight }
