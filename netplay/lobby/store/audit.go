//go:build !js

package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/minio/highwayhash"
	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/retick/retick/netplay/lobby/server/kv"
)

// maxNamed is how many lost records a message names.
const maxNamed = 100

// ErrDamaged is wrapped by the error of an embedded store that has lost records. The
// error names them, and the backup to give to [Restore].
var ErrDamaged = errors.New("the data folder is damaged")

// satisfiedBy reports whether an entry that the store has given is this version, or a later one.
func (v version) satisfiedBy(e kv.Entry) bool {
	return e.Revision > v.revision || v.value && e.Revision == v.revision && crc32.ChecksumIEEE(e.Value) == v.sum
}

// audit reads every record of a store that takes no writes. It returns an error if any that
// the backup lists is missing, and adds to the backup those that it lacks.
func (e *embedded) audit(ctx context.Context, s *Store) error {
	path, expected := e.backup.list()
	buckets := storedBuckets(e.dir)
	for id := range expected {
		if !slices.Contains(buckets, id.Bucket) {
			buckets = append(buckets, id.Bucket)
		}
	}
	unreadable := 0
	for _, name := range buckets {
		n, err := s.bucket(name).audit(ctx, e.backup, expected)
		if err != nil {
			return fmt.Errorf("cannot check the stream %s%s: %w", streamPrefix, name, err)
		}
		unreadable += n
	}
	if len(expected) == 0 && unreadable == 0 {
		return nil
	}
	// A bucket's latest write is one of its records, so it is named only if no other is.
	for id := range expected {
		if id.Key != markKey {
			delete(expected, recordID{id.Bucket, markKey})
		}
	}
	return e.describeLoss(path, expected, max(len(expected), unreadable))
}

// audit takes the records that it finds out of expected. It returns how many more than those
// the stream claims to have.
func (k *bucket) audit(ctx context.Context, backup *backup, expected map[recordID]version) (unreadable int, err error) {
	stream, err := k.js.Stream(ctx, k.stream)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	if err := checkFormat(stream.CachedInfo().Config); err != nil {
		return 0, err
	}
	var unnoted error
	var seen, last uint64
	found := map[string]bool{}
	see := func(e kv.Entry) {
		found[e.Key], last = true, max(last, e.Revision)
		unnoted = cmp.Or(unnoted, backup.note(k.name, e))
		if id := (recordID{k.name, e.Key}); expected[id].satisfiedBy(e) {
			delete(expected, id)
		}
	}
	if err := k.readOn(ctx, &seen, see); err != nil {
		return 0, err
	}
	// That ends at the first record that NATS cannot read, and those after it may be intact.
	for id := range expected {
		if id.Bucket != k.name || found[id.Key] {
			continue
		}
		if e, err := k.get(ctx, id.Key); err == nil && e.Revision > 0 {
			see(e.Entry)
		}
	}
	if id := (recordID{k.name, markKey}); last >= expected[id].revision {
		delete(expected, id)
	}
	info, err := stream.Info(ctx)
	if err != nil {
		return 0, err
	}
	return max(int(info.State.Msgs)-len(found), 0), cmp.Or(unnoted, ctx.Err())
}

func (e *embedded) describeLoss(backup string, lost map[recordID]version, count int) error {
	lines, _, err := readLatest(backup, func(id recordID) bool { _, ok := lost[id]; return ok })
	if err != nil {
		return fmt.Errorf("%w: %s lacks %d of its records, and its backup cannot be read: %w", ErrDamaged, e.dir, count, err)
	}
	kept := 0
	for _, l := range lines {
		if l.Value != nil {
			kept++
		}
	}
	remedy := "Give that file to store.Restore."
	if e.restoreCommand != nil {
		remedy = "With the server stopped, this restores it:\n  " + e.restoreCommand(backup)
	}
	return fmt.Errorf("%w: %s lacks %d of its records:\n%s\nThe backup %s has %d of them, and all the records that can still be read. %s",
		ErrDamaged, e.dir, count, nameRecords(slices.Collect(maps.Values(lines)), count), backup, kept, remedy)
}

// nameRecords lists, one to a line, the first of so many records.
func nameRecords(lines []backupLine, count int) string {
	slices.SortFunc(lines, func(a, b backupLine) int { return cmp.Or(cmp.Compare(a.Bucket, b.Bucket), cmp.Compare(a.Key, b.Key)) })
	var names []string
	for _, l := range lines[:min(len(lines), maxNamed)] {
		var player struct{ Name string }
		switch {
		case l.Key == markKey:
			names = append(names, fmt.Sprintf("  %s: the latest write, number %d", l.Bucket, l.Revision))
		case json.Unmarshal(l.Value, &player) == nil && player.Name != "":
			names = append(names, fmt.Sprintf("  %s: %s %q", l.Bucket, l.Key, player.Name))
		default:
			names = append(names, fmt.Sprintf("  %s: %s", l.Bucket, l.Key))
		}
	}
	if more := count - len(names); more > 0 {
		names = append(names, fmt.Sprintf("  and %d more", more))
	}
	return strings.Join(names, "\n")
}

// deletingBuckets are those whose records are deleted, so that a record which an index
// lists may rightly be gone.
var deletingBuckets = []string{"rooms", "lines", "journals", "logs", "outbox", "history", "desyncs", "files"}

func streamsFolder(dir string) string {
	return filepath.Join(dir, natsserver.JetStreamStoreDir, natsserver.DEFAULT_GLOBAL_ACCOUNT, "streams")
}

// storedBuckets lists the buckets that have a folder, whether or not NATS can read it.
func storedBuckets(dir string) (names []string) {
	folders, _ := os.ReadDir(streamsFolder(dir)) // a new store has none
	for _, folder := range folders {
		if name, ok := strings.CutPrefix(folder.Name(), streamPrefix); ok {
			names = append(names, name)
		}
	}
	return names
}

// indexedRecords lists the records in NATS's own indexes, for a folder that has no backup
// to be compared with. The line for markKey gives a bucket's last revision.
func indexedRecords(dir string) (lines []backupLine) {
	for _, bucket := range storedBuckets(dir) {
		index, err := os.ReadFile(filepath.Join(streamsFolder(dir), streamPrefix+bucket, "msgs", "index.db"))
		if err == nil && !slices.Contains(deletingBuckets, bucket) {
			lines = append(lines, readIndex(bucket, index)...)
		}
	}
	return lines
}

// readIndex follows recoverFullState in NATS's filestore.go. It returns nothing for an
// index that is damaged or of another version.
func readIndex(bucket string, index []byte) (lines []backupLine) {
	const magicAndVersion, sumSize = "\x0b\x04", 8
	key := sha256.Sum256([]byte(streamPrefix + bucket))
	body, sum := index[:max(len(index)-sumSize, 0)], index[max(len(index)-sumSize, 0):]
	if !bytes.HasPrefix(body, []byte(magicAndVersion)) || binary.LittleEndian.Uint64(sum) != highwayhash.Sum64(body, key[:]) {
		return nil
	}
	in := bytes.NewBuffer(body[len(magicAndVersion):])
	// nth returns the last of the next n numbers, or 0 past the end.
	nth := func(n int) (number uint64) {
		for range n {
			number, _ = binary.ReadUvarint(in)
		}
		return number
	}
	// Before it come the messages, their bytes, and the first one's sequence and time.
	lines = append(lines, backupLine{recordID: recordID{bucket, markKey}, Revision: nth(5)})
	for subjects := nth(2); subjects > 0 && in.Len() > 0; subjects-- {
		subject := string(in.Next(int(min(nth(1), uint64(len(body))))))
		nth(3) // its messages, and its first and last blocks
		if key := subjectKey(subject); key != markKey {
			lines = append(lines, backupLine{recordID: recordID{bucket, key}})
		}
	}
	return lines
}
