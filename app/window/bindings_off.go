//go:build !bindings

package window

// GeneratingBindings is false in every build that people run.
const GeneratingBindings = false
