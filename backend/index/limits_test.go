package index

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// disk is a Lookup that holds the terms of reports by key.
type disk struct {
	Lookup
	terms func(key int64) string
}

func (d disk) EachTerms(keys []int64, visit func(int64, string)) error {
	for _, key := range keys {
		visit(key, d.terms(key))
	}
	return nil
}

// load indexes reports by way of their stored segment, and gives a search of them.
func load(t *testing.T, reports int64, report func(key int64) reconnect.Report) (*Index, func(string) Selection) {
	t.Helper()
	stored := disk{terms: func(key int64) string { return TermsOf(report(key), nil) }}
	var segment Segment
	for key := int64(1); key <= reports; key++ {
		segment.Add(Stored{Key: key, Terms: stored.terms(key)})
	}
	decoded, ok := DecodeSegment(segment.Encode())
	require.True(t, ok)
	x := New()
	x.Append(decoded)
	return x, func(text string) Selection {
		q, err := search.Parse(text, time.Now())
		require.NoError(t, err)
		selection, err := x.Select(q, stored)
		require.NoError(t, err)
		return selection
	}
}

func bytesIn(d *dictionary) (bytes int) {
	for id := range termID(d.size) {
		bytes += len(d.at(id).value) + termOverhead
	}
	return bytes
}

func TestLargeAttributesStayOnDiskAndAreStillFound(t *testing.T) {
	long := strings.Repeat("x", 4000)
	x, find := load(t, 60, func(key int64) reconnect.Report {
		return reconnect.Report{Source: "eu", Kind: reconnect.Filed, Attributes: reconnect.Attributes{
			"log": fmt.Sprint(key, "-", long), "platform": []string{"ios", "pc"}[key%2],
		}}
	})
	assert.Less(t, bytesIn(x.attributes), 100)
	assert.Equal(t, []int64{7}, find("log:7-x*").Keys())
	assert.Len(t, find("-log:7-x* platform:pc").Keys(), 29)
	assert.Len(t, find("has:log").Keys(), 60)
	names, err := find("").AttributeNames()
	require.NoError(t, err)
	assert.Equal(t, []string{"log", "platform"}, names)
}

func TestFiledReportsFillOnlyTheirOwnSourcesRoom(t *testing.T) {
	defer func(bytes int) { maxFiledBytes = bytes }(maxFiledBytes)
	maxFiledBytes = 1000
	x, find := load(t, 500, func(key int64) reconnect.Report {
		report := reconnect.Report{Source: "eu", Kind: reconnect.Filed, Attributes: reconnect.Attributes{"build": fmt.Sprint("v", key)}}
		switch key {
		case 499:
			report.Source = "us"
		case 500:
			report.Kind = reconnect.Capture
		}
		return report
	})
	assert.Less(t, bytesIn(x.attributes), 1100)
	assert.Equal(t, []int64{1, 400}, find("build:v1,v400").Keys())
	assert.Len(t, find("build:v499,v500").Suggest(&search.Field{Name: "attr.build"}, search.Value{Prefix: true}), 2)

	population, err := find("build:v400").Population(tune.NewLens("build"))
	require.NoError(t, err)
	var cohorts []reconnect.Attributes
	for drop := range population.Drops {
		cohorts = append(cohorts, population.Cohorts[drop.Cohort])
	}
	assert.Equal(t, []reconnect.Attributes{{"build": "v400"}}, cohorts)
}
