//go:build !js

package store

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/gofrs/flock"
	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// embedded is a NATS server that only this process can reach.
type embedded struct {
	dir    string
	lock   *flock.Flock
	server *natsserver.Server
	log    *slog.Logger
}

func embed(dir string, log *slog.Logger) (*embedded, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w", err)
	}
	// The system drops the lock with the process, so a crash leaves none behind.
	lock := flock.New(filepath.Join(dir, "lock"))
	if held, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the data folder: %w", err)
	} else if !held {
		return nil, fmt.Errorf("another server is using the data folder %s: stop it, or give this one another folder", dir)
	}
	server, err := natsserver.NewServer(&natsserver.Options{
		ServerName: "retick",
		DontListen: true,
		NoSigs:     true,
		JetStream:  true,
		StoreDir:   dir,
		SyncAlways: true,
	})
	if err != nil {
		lock.Unlock()
		return nil, fmt.Errorf("cannot start the store in %s: %w", dir, err)
	}
	e := &embedded{dir, lock, server, log}
	logger := &serverLog{log: log}
	server.SetLogger(logger, false, false)
	// With nothing to listen on, Start returns when it is ready or has failed.
	server.Start()
	if cause := logger.fatal.Load(); cause != nil {
		e.stop()
		return nil, fmt.Errorf("cannot start the store in %s: %s", dir, *cause)
	}
	return e, nil
}

func (e *embedded) connect() (*nats.Conn, error) {
	return nats.Connect("", append(connOptions(e.log), nats.InProcessServer(e.server))...)
}

func (e *embedded) stop() {
	e.server.Shutdown()
	e.server.WaitForShutdown()
	e.lock.Unlock()
}

// checkAbsent is for a stream that the server does not know. The server skips
// one that it cannot read, and making it anew would write over what is left.
func (e *embedded) checkAbsent(stream string) error {
	dir := filepath.Join(e.dir, natsserver.JetStreamStoreDir, natsserver.DEFAULT_GLOBAL_ACCOUNT, "streams", stream)
	files, _ := os.ReadDir(filepath.Join(dir, "msgs"))
	for _, file := range files {
		if info, err := file.Info(); err == nil && info.Size() > 0 && filepath.Ext(file.Name()) == ".blk" {
			return fmt.Errorf("the records in %s are damaged or from a newer version: restore a backup, or upgrade", dir)
		}
	}
	return nil
}

// serverLog passes on the embedded server's warnings and errors.
type serverLog struct {
	log   *slog.Logger
	fatal atomic.Pointer[string]
}

func (l *serverLog) Tracef(string, ...any)  {}
func (l *serverLog) Debugf(string, ...any)  {}
func (l *serverLog) Noticef(string, ...any) {}

func (l *serverLog) Warnf(format string, v ...any) {
	l.log.Warn("embedded store", "says", fmt.Sprintf(format, v...))
}

func (l *serverLog) Errorf(format string, v ...any) {
	l.log.Error("embedded store", "says", fmt.Sprintf(format, v...))
}

func (l *serverLog) Fatalf(format string, v ...any) {
	l.fatal.CompareAndSwap(nil, new(fmt.Sprintf(format, v...)))
	l.Errorf(format, v...)
}
