package checklist

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Binding a port is no test here: Windows lets one socket take 127.0.0.1 while another has every address.
const hasSocketTables = true

var ipHelper = windows.NewLazySystemDLL("iphlpapi.dll")

// tableLayout says how to ask for one of the tables that netstat prints, and where a row has its port.
type tableLayout struct {
	call             *windows.LazyProc
	family, class    uintptr
	rowBytes, portAt int
}

const udpWithOwner, tcpListenersWithOwner = 1, 3

var tableLayouts = map[string][]tableLayout{
	"udp": {
		{ipHelper.NewProc("GetExtendedUdpTable"), windows.AF_INET, udpWithOwner, 12, 4},
		{ipHelper.NewProc("GetExtendedUdpTable"), windows.AF_INET6, udpWithOwner, 28, 20},
	},
	"tcp": {
		{ipHelper.NewProc("GetExtendedTcpTable"), windows.AF_INET, tcpListenersWithOwner, 24, 8},
		{ipHelper.NewProc("GetExtendedTcpTable"), windows.AF_INET6, tcpListenersWithOwner, 56, 20},
	},
}

func boundPorts(network string) (ports []uint64) {
	for _, layout := range tableLayouts[network] {
		table := layout.read()
		for row := range int(binary.LittleEndian.Uint32(table)) {
			ports = append(ports, uint64(binary.BigEndian.Uint16(table[4+row*layout.rowBytes+layout.portAt:])))
		}
	}
	return ports
}

// read gives a count and that many rows. A table that is missing, as IPv6's may be, has none.
func (l tableLayout) read() []byte {
	for size := uint32(4096); ; {
		table := make([]byte, size)
		status, _, _ := l.call.Call(
			uintptr(unsafe.Pointer(&table[0])), uintptr(unsafe.Pointer(&size)), 0, l.family, l.class, 0)
		if windows.Errno(status) != windows.ERROR_INSUFFICIENT_BUFFER {
			return table
		}
	}
}
