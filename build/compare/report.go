package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"
	"time"
)

// measure names a figure, with its unit.
type measure string

const (
	idleMemory       measure = "KiB an idle session"
	resumeCPU        measure = "CPU µs a resume"
	resumeBytes      measure = "bytes a resume"
	messageCPU       measure = "CPU µs a delivered message"
	messageBytes     measure = "bytes a message"
	frameCPU         measure = "CPU µs a delivered frame"
	frameBytes       measure = "bytes a frame"
	connectionMemory measure = "KiB a connection"
	roundTripCPU     measure = "CPU µs a round trip"
	gigabyteCPU      measure = "CPU ms a GB"
)

// figures are what one run measured.
type figures map[measure]float64

func micros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// results holds each server's runs.
type results map[string][]figures

// values are sorted.
func (r results) values(server string, m measure) (values []float64) {
	for _, run := range r[server] {
		if value, ok := run[m]; ok {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return values
}

// median is NaN for what was not run.
func (r results) median(server string, m measure) float64 {
	values := r.values(server, m)
	if len(values) == 0 {
		return math.NaN()
	}
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func (r results) printWorkload(out io.Writer, w workload) {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "\n%s, %d clients: median (range)", w.name, w.clients)
	for _, m := range w.measures {
		fmt.Fprintf(table, "\t%s", m)
	}
	for _, e := range w.entrants {
		fmt.Fprintf(table, "\n%s", e.name)
		for _, m := range w.measures {
			values := r.values(e.name, m)
			fmt.Fprintf(table, "\t%.1f (%.1f to %.1f)", r.median(e.name, m), values[0], values[len(values)-1])
		}
	}
	fmt.Fprintln(table)
	table.Flush()
}

type target struct {
	what         string
	ratio, limit float64
}

func (r results) tapTargets() (targets []target) {
	against := func(ours, theirs string, m measure, limit float64) {
		what := fmt.Sprintf("%s: %s, %s", theirs, ours, m)
		targets = append(targets, target{what, r.median(ours, m) / r.median(theirs, m), limit})
	}
	streamed := func(ours, theirs string) {
		against(ours, theirs, connectionMemory, 0.5)
		against(ours, theirs, gigabyteCPU, 0.5)
		against(ours, theirs, roundTripCPU, 1)
	}
	for _, e := range readers() {
		streamed(e.name, toxiproxy)
	}
	streamed(tap+overTCP, toxiproxy+overTCP)
	against(tap+overUDP, copier+overUDP, roundTripCPU, 1.2)
	const udpLimitKiB = 25
	return append(targets, target{"25 KiB: memory a UDP client", r.median(tap+overUDP, connectionMemory) / udpLimitKiB, 1})
}

func (r results) printTargets(out io.Writer) {
	against := func(m measure, ours, theirs string) float64 { return r.median(ours, m) / r.median(theirs, m) }
	leanest := min(r.median(centrifuge, idleMemory), r.median(colyseus, idleMemory), r.median(socketIO, idleMemory))

	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "\nRejoin against\tratio\tat most\t")
	targets := []target{
		{"Centrifuge: CPU a resume", against(resumeCPU, alone, centrifuge), 1},
		{"Colyseus: CPU a resume", against(resumeCPU, alone, colyseus), 1},
		{"Socket.IO: CPU a resume", against(resumeCPU, alone, socketIO), 1},
		{"Colyseus: CPU a resume, with every drop recorded", against(resumeCPU, recorded, colyseus), 1},
		{"Centrifuge: CPU a delivered message", against(messageCPU, alone, centrifuge), 1},
		{"Centrifuge: the same, with both sending frames", against(frameCPU, alone, centrifuge), 1},
		{"the leanest peer: memory an idle session", r.median(alone, idleMemory) / leanest, 1},
	}
	for _, target := range append(targets, r.tapTargets()...) {
		verdict := "met"
		if target.ratio > target.limit {
			verdict = "MISSED"
		}
		if !math.IsNaN(target.ratio) {
			fmt.Fprintf(table, "%s\t%.3f\t%.3f\t%s\n", target.what, target.ratio, target.limit, verdict)
		}
	}
	table.Flush()
}
