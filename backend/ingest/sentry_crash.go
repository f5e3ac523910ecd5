package ingest

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

var (
	aboutReconnects = regexp.MustCompile(
		`(?i)re-?connect|re-?join|disconnect|\bresum(e|ing)|lost (the )?connection|connection (was )?lost|grace period`)
	// The .NET and native SDKs, and those of the engines built on them, make up a user.id if the program sets none.
	namesInstallations = regexp.MustCompile(`dotnet|native|unity|unreal|godot|csharp`)
	installationID     = regexp.MustCompile(`^([\da-fA-F]{8}(-?[\da-fA-F]{4}){3}-?[\da-fA-F]{12}|[\w+/]{27}=)$`)
	playersDevice      = regexp.MustCompile(
		`(?i)android|\bi(pad)?os\b|cocoa|flutter|javascript\.(browser|react|vue|svelte|electron)|` +
			`handheld|console|xbox|playstation|nintendo`)
	noScreen = regexp.MustCompile(`(?i)^$|null|dummy`)
)

// classify marks an event that tells of no drop itself. A crash may still explain the
// drops of the match that it names. Any other error is unrelated, unless it was meant for Rejoin.
func (p sentryParts) classify(report *reconnect.Report, meant bool) {
	isFeedback := p.isFeedback || p.comment.Exists() || p.event.Get("contexts.feedback").Exists()
	crashed, thrown := p.crashed(), lastException(p.event).Exists()
	mark := func(attribute string) {
		if report.Attributes == nil {
			report.Attributes = reconnect.Attributes{}
		}
		report.Attributes[attribute] = true
	}
	switch {
	case crashed:
		mark(reconnect.CrashAttribute)
		report.Message = cmp.Or(report.Message, "A crash with no message")
	case thrown:
		report.Message = cmp.Or(report.Message, "An exception with no type or message")
	}
	if crashed && report.Match != "" && p.fromServer(report) {
		report.Player, report.Outcome, report.Reason = "", reconnect.OutcomeEnded, reconnect.ServerError
	}
	inMatch := report.Match != "" && (crashed || !thrown)
	if !meant && !isFeedback && !inMatch && !aboutReconnects.MatchString(report.Message) {
		mark(reconnect.UnrelatedAttribute)
	}
}

// crashed is true of a dump, a fatal event, and an error that nothing says was caught.
func (p sentryParts) crashed() bool {
	exception := lastException(p.event)
	level := first(p.event, "level", `tags.#(key=="level").value`).Str
	handled := exception.Get("mechanism.handled")
	switch {
	case p.hasDump || level == "fatal":
		return true
	case handled.Exists():
		return !handled.Bool()
	default:
		return exception.Exists() && !slices.Contains([]string{"warning", "info", "debug"}, level)
	}
}

// fromServer goes by the tag "role". Without one, a server is a program that names no
// player and shows no sign of running on a player's device.
func (p sentryParts) fromServer(report *reconnect.Report) bool {
	if role := report.Attributes.Text("role"); role == "server" || role == "client" {
		return role == "server"
	}
	sdk := first(p.event, "sdk.name", "platform").Str
	madeUp := report.Player == p.event.Get("user.id").Str && namesInstallations.MatchString(sdk) &&
		installationID.MatchString(report.Player)
	device := sdk + " " + p.event.Get("contexts.os.name").Str + " " + p.event.Get("contexts.device.device_type").Str
	return (report.Player == "" || madeUp) &&
		!playersDevice.MatchString(device) && noScreen.MatchString(p.event.Get("contexts.gpu.name").Str)
}
