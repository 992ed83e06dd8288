//go:build !darwin && !windows && !js && !android

package clipboard

import (
	"errors"
	"io"
	"log"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// Go's clipboard modules need either cgo or xclip, which few desktops have. So
// this speaks X11's selection protocol itself, for short texts.

const (
	maxSize    = 4096 // bytes
	answerWait = 2 * time.Second
)

func init() { xgb.Logger = log.New(io.Discard, "", 0) }

// client is a connection with an unseen window, for one copy or one paste.
type client struct {
	*xgb.Conn
	window                   xproto.Window
	clipboard, utf8, targets xproto.Atom
}

func connect() (c client, err error) {
	if c.Conn, err = xgb.NewConn(); err != nil {
		return c, err
	}
	for name, atom := range map[string]*xproto.Atom{"CLIPBOARD": &c.clipboard, "UTF8_STRING": &c.utf8, "TARGETS": &c.targets} {
		reply, err := xproto.InternAtom(c.Conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			c.Close()
			return c, err
		}
		*atom = reply.Atom
	}
	if c.window, err = xproto.NewWindowId(c.Conn); err != nil {
		c.Close()
		return c, err
	}
	root := xproto.Setup(c.Conn).DefaultScreen(c.Conn).Root
	xproto.CreateWindow(c.Conn, 0, c.window, root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
	return c, nil
}

func write(text string) error {
	c, err := connect()
	if err != nil {
		return err
	}
	if err := xproto.SetSelectionOwnerChecked(c.Conn, c.window, c.clipboard, xproto.TimeCurrentTime).Check(); err != nil {
		c.Close()
		return err
	}
	go c.own(text)
	return nil
}

// own hands the text to all who ask, until something else is copied.
func (c client) own(text string) {
	defer c.Close()
	for {
		event, err := c.WaitForEvent()
		switch event := event.(type) {
		case xproto.SelectionRequestEvent:
			c.answer(event, text)
		case xproto.SelectionClearEvent:
			return
		case nil:
			if err == nil {
				return // the connection has ended
			}
		}
	}
}

func (c client) answer(ask xproto.SelectionRequestEvent, text string) {
	reply := xproto.SelectionNotifyEvent{Time: ask.Time, Requestor: ask.Requestor, Selection: ask.Selection, Target: ask.Target, Property: ask.Property}
	switch ask.Target {
	case c.targets:
		list := make([]byte, 12)
		for i, atom := range [...]xproto.Atom{c.targets, c.utf8, xproto.AtomString} {
			xgb.Put32(list[4*i:], uint32(atom))
		}
		xproto.ChangeProperty(c.Conn, xproto.PropModeReplace, ask.Requestor, ask.Property, xproto.AtomAtom, 32, 3, list)
	case c.utf8, xproto.AtomString:
		xproto.ChangeProperty(c.Conn, xproto.PropModeReplace, ask.Requestor, ask.Property, ask.Target, 8, uint32(len(text)), []byte(text))
	default:
		reply.Property = xproto.AtomNone
	}
	xproto.SendEvent(c.Conn, false, ask.Requestor, xproto.EventMaskNoEvent, string(reply.Bytes()))
}

func read() (string, error) {
	c, err := connect()
	if err != nil {
		return "", err
	}
	defer c.Close()
	xproto.ConvertSelection(c.Conn, c.window, c.clipboard, c.utf8, c.clipboard, xproto.TimeCurrentTime)
	for deadline := time.Now().Add(answerWait); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		event, _ := c.PollForEvent()
		if _, answered := event.(xproto.SelectionNotifyEvent); !answered {
			continue
		}
		reply, err := xproto.GetProperty(c.Conn, true, c.window, c.clipboard, c.utf8, 0, maxSize/4).Reply()
		if err != nil {
			return "", err
		}
		return string(reply.Value), nil
	}
	return "", errors.New("the program that holds the clipboard does not answer")
}

func listen() {}
