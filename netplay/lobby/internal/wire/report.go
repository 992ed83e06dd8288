package wire

// Report is what a client tells its server of a match.
type Report struct{}

func (Report) check() error { return nil }
