package folder

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// Footprint is what one source holds of a player, and so what erasing them takes.
type Footprint struct {
	Source   string   `json:"source"`
	Names    []string `json:"names" doc:"What the tap, the game and testers call them or their device."`
	Reports  int      `json:"reports"`
	Events   int      `json:"events"`
	Actions  int      `json:"actions" doc:"Rows of Activity."`
	Mentions int      `json:"mentions" doc:"Notes, alerts, saved cases and names of imports in which a name is replaced."`
	Kept     []string `json:"kept,omitempty" doc:"What stays because it may be somebody else's, in sentences."`

	Unreadable bool `json:"unreadable,omitempty" doc:"The source has damaged events that may be anyone's. They go too."`

	Identity reconnect.Identity `json:"-"`
	devices  []settings.Device
}

// Devices lists the devices whose names go.
func (p Footprint) Devices() []settings.Device { return p.devices }

func (p Footprint) namesSomeone() bool { return len(p.Names) > 0 }

func (p *Footprint) keep(format string, args ...any) {
	p.Kept = append(p.Kept, fmt.Sprintf(format, args...))
}

func (p *Footprint) touches(s reconnect.Sighting) bool {
	return p.Identity.Owns(s) || slices.Contains(p.Identity.Shared, s.Player)
}

// Wanted is a player to be erased.
type Wanted struct {
	Name   string // a tap's name for them, the game's ID, or their device's name
	Source string // empty for every source

	// Unstored has the events that a running console has yet to write, by source.
	Unstored map[string]journal.Batch
}

// FindPlayer gives a player's footprint in each source that has one. It fails with
// reconnect.ErrNotFound if none has, and with reconnect.ErrConflict if the name is that of several players.
func (f *Folder) FindPlayer(ctx context.Context, wanted Wanted) ([]Footprint, error) {
	// A paste brings spaces and invisible marks with it.
	name := strings.TrimFunc(wanted.Name, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	if name == "" {
		return nil, reconnect.Errorf(reconnect.ErrInvalid, "name the player to erase")
	}
	sources, err := f.sourcesOr(ctx, wanted.Source)
	if err != nil {
		return nil, err
	}
	censuses := make([]*census, len(sources))
	for i, source := range sources {
		censuses[i] = f.takeCensus(ctx, source.Name, wanted.Unstored[source.Name])
	}

	// The first reading of the name that finds anybody decides, so that one name never takes two players.
	found := make([]Footprint, len(censuses))
	for _, read := range []reading{asName(wanted.Name), asName(name), asDevice(name)} {
		for i, c := range censuses {
			if found[i], err = c.find(read); err != nil {
				return nil, err
			}
		}
		if slices.ContainsFunc(found, Footprint.namesSomeone) {
			break
		}
	}
	if found = slices.DeleteFunc(found, func(p Footprint) bool { return !p.namesSomeone() && !p.Unreadable }); len(found) > 0 {
		return found, nil
	}
	return nil, reconnect.Errorf(reconnect.ErrNotFound,
		"there is no player or device named %.80q in %s, so nothing was erased. Letter case counts",
		name, cmp.Or(wanted.Source, "any source"))
}

func (f *Folder) sourcesOr(ctx context.Context, only string) ([]settings.Source, error) {
	if only == "" {
		return f.Settings.Sources(ctx)
	}
	source, err := f.Settings.Source(ctx, only)
	return []settings.Source{source}, err
}

// reading is one way to take a name.
type reading func(*census, []settings.Device) (Footprint, error)

func asName(name string) reading {
	return func(c *census, _ []settings.Device) (Footprint, error) { return c.byName(name) }
}

func asDevice(name string) reading {
	return func(c *census, devices []settings.Device) (Footprint, error) { return c.byDevice(name, devices) }
}

// find gives a footprint with no names if the source holds nothing of the player.
func (c *census) find(read reading) (Footprint, error) {
	devices, err := c.data.Settings.Devices(c.ctx, c.source)
	if err != nil {
		return Footprint{}, err
	}
	found, err := read(c, devices)
	if err != nil {
		return found, cmp.Or(c.err, err)
	}
	c.addDevices(&found, devices)
	anything := c.count(&found)
	if found.Unreadable = len(c.events[""]) > 0; !anything {
		return Footprint{Source: c.source, Names: []string{}, Unreadable: found.Unreadable}, c.err
	}
	found.Names = sortedSet(found.Identity.Names, found.Identity.GameIDs)
	for _, device := range found.devices {
		found.Names = sortedSet(found.Names, []string{device.Name})
	}
	mentions, err := c.data.mentions(c.ctx, found)
	found.Mentions = len(mentions)
	return found, cmp.Or(c.err, err)
}

// count fills in a footprint's figures, and reports whether there is anything to erase.
func (c *census) count(found *Footprint) bool {
	who := found.Identity
	reports, err := c.data.Inbox.Owned(c.ctx, c.source, who)
	c.fail(err)
	for _, report := range reports {
		if report.Replaced == 0 {
			found.Reports++
		}
	}
	for _, player := range slices.Concat(who.Names, who.Shared) {
		c.under(player)
		for sighting, events := range c.events[player] {
			if who.Owns(sighting) {
				found.Events += events
			}
		}
	}
	found.Actions, err = c.data.Activity.CountActions(c.ctx, c.source, who.Names)
	c.fail(err)
	return len(reports)+found.Events+found.Actions+len(found.devices) > 0
}
