package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/sim/arena"
)

const (
	maxRowsOnScreen   = 200
	maxCapturesOnShow = 50
)

// liveView is what a viewer has on screen. Only that is sent to them.
type liveView struct {
	Text      string           `json:"q,omitempty"`
	Match     string           `json:"match,omitempty" doc:"List only this match."`
	Status    reconnect.Status `json:"status,omitempty" enum:"connected,away,gone"`
	Duplicate bool             `json:"duplicate,omitempty"`
	Offset    int              `json:"offset"`
	Limit     int              `json:"limit" minimum:"1" maximum:"200"`

	SelectedPlayer string `json:"selected_player,omitempty"`
	SelectedMatch  string `json:"selected_match,omitempty" doc:"The selected player's match, if left out."`
}

func (v liveView) validate() error {
	if v.Offset < 0 || v.Limit < 1 || v.Limit > maxRowsOnScreen {
		return fmt.Errorf("offset must be 0 or more, and limit from 1 to %d", maxRowsOnScreen)
	}
	return nil
}

// liveFrame has the parts that changed since the last one.
type liveFrame struct {
	Now       time.Time      `json:"now" doc:"The server's clock."`
	Counts    *watch.Counts  `json:"counts,omitempty" doc:"Over the whole source, whatever the view."`
	Rows      *liveRows      `json:"rows,omitempty"`
	Selection *liveSelection `json:"selection,omitempty"`
	Arena     *arena.View    `json:"arena,omitempty" doc:"The selected match, if it is simulated and still running."`
}

type liveRows struct {
	Offset  int                `json:"offset"`
	Items   []reconnect.Player `json:"items" nullable:"false"`
	Total   int                `json:"total" doc:"Players that the view selects."`
	Matches []liveMatch        `json:"matches" doc:"The matches of these rows."`
}

type liveSelection struct {
	SelectedPlayer string `json:"selected_player" doc:"That of the view which this answers."`
	SelectedMatch  string `json:"selected_match" doc:"That of the view which this answers."`

	Player   *reconnect.Player `json:"player,omitempty"`
	Match    *liveMatch        `json:"match,omitempty"`
	Captures []liveCapture     `json:"captures" doc:"Recent captures of the player or, with none selected, of the match; newest first."`
}

type liveCapture struct {
	Player string `json:"player"`
	journal.CaptureLink
}

// viewer remembers what one socket shows and was last sent.
type viewer struct {
	api    *API
	source *hub.Source
	view   *liveView
	sent   liveFrame
}

func (v *viewer) show(view liveView) {
	v.view, v.sent = &view, liveFrame{}
}

func (v *viewer) nextFrame(ctx context.Context) (frame liveFrame, changed bool, err error) {
	if v.view != nil {
		selected := v.source.Select(watch.Query{
			Text: v.view.Text, Match: v.view.Match, Status: v.view.Status, Duplicate: v.view.Duplicate,
			Offset: v.view.Offset, Limit: v.view.Limit, Devices: v.api.Taps.DeviceNames(v.source.Name),
		})
		rows, rowsErr := v.rows(ctx, selected)
		selection, selectionErr := v.selection(ctx)
		if err := errors.Join(rowsErr, selectionErr); err != nil {
			return frame, false, err
		}
		frame.Counts = ifChanged(&v.sent.Counts, &selected.Counts)
		frame.Rows = ifChanged(&v.sent.Rows, rows)
		frame.Selection = ifChanged(&v.sent.Selection, selection)
		frame.Arena = ifChanged(&v.sent.Arena, v.arena())
	}
	changed = frame != liveFrame{}
	frame.Now = time.Now().UTC()
	return frame, changed, nil
}

// ifChanged gives next, and remembers it, unless it is what was last sent.
func ifChanged[T any](sent **T, next *T) *T {
	if next == nil || reflect.DeepEqual(*sent, next) {
		return nil
	}
	*sent = next
	return next
}

func (v *viewer) rows(ctx context.Context, selected watch.Selection) (*liveRows, error) {
	players, err := v.source.Players(ctx, selected.Players...)
	onScreen := map[string]bool{}
	for _, player := range players {
		onScreen[player.Match] = true
	}
	matches := v.matches(slices.Sorted(maps.Keys(onScreen))...)
	return &liveRows{Offset: v.view.Offset, Items: players, Total: selected.Total, Matches: matches}, err
}

// matches describes those of some matches that have players.
func (v *viewer) matches(ids ...string) []liveMatch {
	var matches []watch.Match
	for _, id := range ids {
		if match, ok := v.source.Match(id); ok {
			matches = append(matches, match)
		}
	}
	return v.api.describeMatches(v.source.Name, matches)
}

func (v *viewer) arena() *arena.View {
	if v.source.Name != hub.Sim || v.sent.Selection.Match == nil {
		return nil
	}
	view, _ := v.api.Sim.Arena(v.sent.Selection.Match.ID) // a match that has ended has none
	return view
}

func (v *viewer) selection(ctx context.Context) (*liveSelection, error) {
	selection := liveSelection{
		SelectedPlayer: v.view.SelectedPlayer, SelectedMatch: v.view.SelectedMatch, Captures: []liveCapture{},
	}
	matchID := v.view.SelectedMatch
	var players []string
	switch selected, err := v.source.Players(ctx, v.view.SelectedPlayer); {
	case err != nil:
		return nil, err
	case len(selected) > 0:
		selection.Player, players = &selected[0], []string{selected[0].ID}
		matchID = cmp.Or(matchID, selected[0].Match)
	case matchID != "":
		players = v.source.Select(watch.Query{Match: matchID, Limit: maxRowsOnScreen}).Players
	}
	if found := v.matches(matchID); len(found) > 0 {
		selection.Match = &found[0]
	}

	for _, player := range players {
		links, err := v.source.Captures(ctx, player)
		if err != nil {
			return nil, err
		}
		for _, link := range links {
			selection.Captures = append(selection.Captures, liveCapture{Player: player, CaptureLink: link})
		}
	}
	slices.SortStableFunc(selection.Captures, func(a, b liveCapture) int { return b.At.Compare(a.At) })
	selection.Captures = selection.Captures[:min(len(selection.Captures), maxCapturesOnShow)]
	return &selection, nil
}
