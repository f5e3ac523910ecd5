// Package load holds the benchmarks that drive the real binary from outside, as
// build/bench runs them. They read CPU time and memory from Linux's /proc.
package load
