// Package soak runs a console for a long time under many bots and random
// faults. build/soak starts it.
package soak
