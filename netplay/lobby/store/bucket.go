//go:build !js

package store

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/retick/retick/netplay/lobby/internal/kv"
)

// deletedHeader tells a deletion from an empty value.
const deletedHeader = "Retick-Deleted"

// bucket is a stream with a subject for each key. A revision is a sequence number.
// The client's KeyValue would not do: it reads from any replica, and its
// deletions return no revision.
type bucket struct {
	*backend
	stream  string
	records string // a key's subject, without the key
	changes string // likewise, where the stream repeats what it has stored
}

func entry(subject string, header nats.Header, data []byte, revision uint64) kv.Entry {
	e := kv.Entry{Key: subject[strings.LastIndexByte(subject, '.')+1:], Revision: revision}
	if header.Get(deletedHeader) == "" {
		e.Value = append([]byte{}, data...)
	}
	return e
}

func (k *bucket) Get(ctx context.Context, key string) (kv.Entry, error) {
	if err := kv.CheckKey(key); err != nil {
		return kv.Entry{}, err
	}
	return k.latest(ctx, key)
}

// latest asks the stream's leader, which the client's GetLastMsgForSubject does not
// when a stream allows direct reads. The key * stands for any.
func (k *bucket) latest(ctx context.Context, key string) (e kv.Entry, err error) {
	request := fmt.Appendf(nil, `{"last_by_subj":%q}`, k.records+key)
	err = k.retry(ctx, func(ctx context.Context) error {
		m, err := k.conn.RequestWithContext(ctx, "$JS.API.STREAM.MSG.GET."+k.stream, request)
		if err != nil {
			return err
		}
		var reply struct {
			Error   *jetstream.APIError
			Message struct {
				Seq        uint64
				Hdrs, Data []byte
			}
		}
		switch err := json.Unmarshal(m.Data, &reply); {
		case err != nil:
			return err
		case reply.Error != nil && reply.Error.ErrorCode == jetstream.JSErrCodeMessageNotFound:
			e = kv.Entry{Key: key}
			return nil
		case reply.Error != nil:
			return reply.Error
		}
		var header nats.Header
		if len(reply.Message.Hdrs) > 0 {
			header, err = nats.DecodeHeadersMsg(reply.Message.Hdrs)
		}
		e = entry(key, header, reply.Message.Data, reply.Message.Seq)
		return err
	})
	return e, err
}

func (k *bucket) Put(ctx context.Context, key string, value []byte, last uint64) (revision uint64, err error) {
	if err := kv.CheckRecord(key, value); err != nil {
		return 0, err
	}
	m := &nats.Msg{Subject: k.records + key, Data: value, Header: nats.Header{}}
	options := []jetstream.PublishOpt{jetstream.WithExpectLastSequencePerSubject(last), jetstream.WithRetryAttempts(0)}
	if value == nil {
		m.Header.Set(deletedHeader, "1")
		options = append(options, jetstream.WithMsgTTL(k.deletions))
	}
	err = k.retry(ctx, func(ctx context.Context) error {
		ack, err := k.js.PublishMsg(ctx, m, options...)
		switch {
		case err == nil:
			revision = ack.Sequence
		case hasCode(err, jetstream.JSErrCodeStreamWrongLastSequence):
			return kv.ErrConflict
		case hasCode(err, jetstream.JSErrCodeStreamWrongLastSequenceConstant):
			// Waiting means that whoever is told of a conflict can read its cause.
			return fmt.Errorf("%w: a write to the record is being replicated", errNotYet)
		}
		return err
	})
	return revision, err
}
