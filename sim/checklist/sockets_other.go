//go:build !linux && !windows

package checklist

const hasSocketTables = false

func boundPorts(string) []uint64 { return nil }
