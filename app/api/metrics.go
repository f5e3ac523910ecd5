package api

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/tune"
	"github.com/rejoin-console/rejoin/backend/watch"
)

func (a *API) metricsRoute() {
	const pattern = "GET /metrics"
	a.needs[pattern] = look
	router{a}.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		registry := prometheus.NewRegistry()
		figures, err := a.measure(r.Context(), time.Now())
		if err != nil {
			writeError(w, r, err)
			return
		}
		registry.MustRegister(figures, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
		promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(w, r)
	})
}

// gauges are the figures of one scrape. None is a counter, because later
// evidence revises a drop and retention removes it.
type gauges []prometheus.Metric

func (g *gauges) add(name, help string, value float64, labels prometheus.Labels) {
	*g = append(*g, prometheus.MustNewConstMetric(prometheus.NewDesc("rejoin_"+name, help, nil, labels), prometheus.GaugeValue, value))
}

func (g *gauges) Describe(chan<- *prometheus.Desc) {}

func (g *gauges) Collect(metrics chan<- prometheus.Metric) {
	for _, metric := range *g {
		metrics <- metric
	}
}

func (a *API) measure(ctx context.Context, now time.Time) (*gauges, error) {
	g := &gauges{}
	for _, source := range a.Hub.Sources() {
		g.addPlayers(source.Name, source.Select(watch.Query{Limit: 1}).Counts)
		if err := a.addEvents(ctx, g, source); err != nil {
			return nil, err
		}
	}
	alerts, err := a.Activity.Alerts(ctx)
	if err != nil {
		return nil, err
	}
	open := map[string]float64{}
	for _, alert := range alerts {
		if alert.Open() && !alert.Dismissed {
			open[alert.Source]++
		}
	}
	sources, err := a.Settings.Sources(ctx)
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		policy, err := a.Settings.Policy(ctx, source.Name)
		if err != nil {
			return nil, err
		}
		labels := prometheus.Labels{"source": source.Name}
		g.add("alerts", "Alerts that nobody has dismissed.", open[source.Name], labels)
		g.add("grace_seconds", "The grace period, overrides aside.", policy.Policy.Grace.Duration().Seconds(), labels)
		g.add("token_lifetime_seconds", "The token lifetime, overrides aside.", policy.Policy.TokenLifetime.Duration().Seconds(), labels)
		usage, err := a.Inbox.Usage(ctx, source.Name)
		if err != nil {
			return nil, err
		}
		for quota, share := range usage.Shares(source.SourceSettings) {
			g.add("quota_used_ratio", "How much of a quota is used.", share, prometheus.Labels{"source": source.Name, "quota": quota})
		}

		recent := search.Query{}.InSource(source.Name).Between(now.Add(-tune.Recent), time.Time{})
		if err := a.Inbox.WithPopulation(ctx, recent, &tune.Lens{}, func(drops tune.Population) {
			g.addDrops(source.Name, tune.Captured(drops))
		}); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (a *API) addEvents(ctx context.Context, g *gauges, source *hub.Source) error {
	labels := prometheus.Labels{"source": source.Name}
	waiting, lost := source.Backlog()
	aside, err := a.Journal.SetAside(ctx, source.Name)
	g.add("events_waiting_bytes", "Events that are not yet in the live view and the inbox.", float64(waiting), labels)
	g.add("events_lost", "Events of a tap or the simulation that a full disk cost since the start.", float64(lost), labels)
	g.add("events_set_aside", "Batches, and minutes of a player's events, that do not count.", float64(aside.Parts), labels)
	return err
}

func (g *gauges) addPlayers(source string, counts watch.Counts) {
	for status, players := range map[string]int{"connected": counts.Connected, "away": counts.Away} {
		g.add("players", "Players in a match now.", float64(players), prometheus.Labels{"source": source, "status": status})
	}
	g.add("duplicate_players", "Players with two sessions now.", float64(counts.Duplicates), prometheus.Labels{"source": source})
}

func (g *gauges) addDrops(source string, recent tune.Period) {
	labels := prometheus.Labels{"source": source}
	g.add("recent_returns", "Players who came back from a drop of the last 15 minutes.", float64(recent.Success.Of), labels)
	g.add("recent_resumes", "Those of them who resumed.", float64(recent.Success.Count), labels)
	g.add("recent_clean_restores", "Restores shown to be right.", float64(recent.CleanRestore.Count), labels)
	for cause, ends := range map[string]int{
		"network_recovered": recent.Ends.Recovered, "network_lost": recent.Ends.Lost, "timeout": recent.Ends.Timeout,
		"server_failure": recent.Ends.ServerFailure, "removed_by_logic": recent.Ends.Removed, "other": recent.Ends.Other,
	} {
		g.add("recent_session_ends", "Session ends in the last 15 minutes.", float64(ends), prometheus.Labels{"source": source, "cause": cause})
	}
	if recent.Gaps == 0 {
		return
	}
	for percentile, gap := range map[string]tune.Millis{"50": recent.GapP50, "90": recent.GapP90, "99": recent.GapP99} {
		g.add("recent_gap_seconds", "How long players were away in the last 15 minutes.", gap.Duration().Seconds(),
			prometheus.Labels{"source": source, "percentile": percentile})
	}
}
