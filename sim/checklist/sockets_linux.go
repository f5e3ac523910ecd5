package checklist

import "github.com/prometheus/procfs"

const hasSocketTables = true

// boundPorts reads Linux's tables of sockets. One that is missing, as IPv6's may be, has none.
func boundPorts(network string) (ports []uint64) {
	const listening = 0x0A
	system, _ := procfs.NewDefaultFS()
	if network == "udp" {
		four, _ := system.NetUDP()
		six, _ := system.NetUDP6()
		for _, socket := range append(four, six...) {
			ports = append(ports, socket.LocalPort)
		}
		return ports
	}
	four, _ := system.NetTCP() //nolint:staticcheck // its successor, netlink, is not in this library
	six, _ := system.NetTCP6() //nolint:staticcheck // the same
	for _, socket := range append(four, six...) {
		if socket.St == listening {
			ports = append(ports, socket.LocalPort)
		}
	}
	return ports
}
