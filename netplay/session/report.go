package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
)

// Reporter is a [Place] that has somewhere to send what [Launch.Reports] allows. Both methods are about
// the match of the last call of Next, and must not block.
type Reporter interface {
	// Report comes once: when Game.Result says that the match is over, or else before Finish or Leave, even if Next has failed.
	Report(lobby.Report)
	// ReportDesync gets each of the match's first three desync reports.
	ReportDesync(file []byte)
}

// sampler gathers the report of one match. The session's lock guards it. A nil one gathers nothing.
type sampler struct {
	to      Reporter
	desyncs int // reports so far
	closed  bool

	sampledAt time.Time
	played    time.Duration

	// These are sums over the samples, since a match's Stats have only their recent values.
	samples           int
	roundTrip, jitter time.Duration
	lossPercent       float64
	relayed           bool
}

// newSampler returns nil without the game's consent.
func newSampler(p Place, launch *Launch) *sampler {
	if to, ok := p.(Reporter); ok && launch.Reports {
		return &sampler{to: to, sampledAt: time.Now()}
	}
	return nil
}

// sample is called every [rosterEvery].
func (s *sampler) sample(phase netplay.Phase, stats *netplay.Stats, roster *lobby.Roster) {
	if s == nil {
		return
	}
	const longestGap = 2 * time.Second // a machine that slept did not play
	elapsed := min(time.Since(s.sampledAt), longestGap)
	s.sampledAt = time.Now()
	if phase != netplay.Playing || stats.Ping == 0 {
		return
	}
	s.played += elapsed
	s.samples++
	s.roundTrip += stats.Ping
	s.jitter += stats.Jitter
	s.lossPercent += stats.LossPercent
	s.relayed = s.relayed || slices.ContainsFunc(roster.Members, func(m lobby.Member) bool { return m.Seats != 0 && m.Relayed })
}

func (s *sampler) noteDesync(file []byte) {
	if s != nil && s.desyncs < maxReports {
		s.desyncs++
		s.to.ReportDesync(file)
	}
}

func (s *sampler) open() bool { return s != nil && !s.closed }

// close reports the match, once. Its stats are zero if it never began.
func (s *sampler) close(stats netplay.Stats, tickRate int, err error) {
	if !s.open() {
		return
	}
	s.closed = true
	if byChoice(err) {
		err = nil
	}
	n := max(s.samples, 1)
	s.to.Report(lobby.Report{
		Err: err, Played: s.played, Relayed: s.relayed,
		RoundTrip: s.roundTrip / time.Duration(n), Jitter: s.jitter / time.Duration(n), LossPercent: s.lossPercent / float64(n),
		MeanDepth: stats.MeanDepth, MaxDepth: stats.MaxDepth, Desyncs: stats.Desyncs,
		Stalled: time.Duration(stats.StalledTicks) * time.Second / time.Duration(tickRate),
	})
}

// uploadWait is how long a session that ends waits for its desync reports to be sent.
const uploadWait = 5 * time.Second

// Report implements [Reporter].
func (p *roomPlace) Report(r lobby.Report) { p.reporter.Send(r) }

// ReportDesync implements [Reporter]. It sends at once, since the process may not outlive the match.
func (p *roomPlace) ReportDesync(file []byte) {
	reporter := p.reporter
	p.uploads.start(func(ctx context.Context) {
		if err := reporter.Upload(ctx, file); err != nil {
			p.log.Warn("cannot send a desync report", "reason", err)
		}
	})
}

// uploads tracks the desync reports that are being sent.
type uploads struct {
	ctx    context.Context
	cancel context.CancelFunc
	tasks  sync.WaitGroup
}

func newUploads() *uploads {
	u := new(uploads)
	u.ctx, u.cancel = context.WithCancel(context.Background())
	return u
}

func (u *uploads) start(upload func(context.Context)) { u.tasks.Go(func() { upload(u.ctx) }) }

// finish gives them [uploadWait] to end.
func (u *uploads) finish() {
	defer time.AfterFunc(uploadWait, u.cancel).Stop()
	u.tasks.Wait()
	u.cancel()
}
