//go:build bindings

package window

// GeneratingBindings is true while wails build runs main to look for bindings.
// Rejoin has none, so main must return at once.
const GeneratingBindings = true
