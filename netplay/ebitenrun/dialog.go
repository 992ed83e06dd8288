package ebitenrun

import (
	"errors"
	"strings"
	"time"
	"unicode"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/retick/retick/netplay/ebitenrun/clipboard"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/words"
)

const (
	codeLength    = 4
	recoveryGroup = 4   // characters
	maxTyped      = 100 // characters
	// keypad has every character of both kinds of code.
	keypad = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

	unsavedNote = "This device cannot keep your profile. Without its recovery code, your rating is gone when the game closes."
)

// topic is what a dialog is about.
type topic uint8

const (
	noDialog topic = iota
	askToLeave
	askRoomCode
	tellRecoveryCode
	askRecoveryCode
	askPassphrase
)

// takesTyping reports whether a dialog asks for some text.
func (t topic) takesTyping() bool {
	return t == askRoomCode || t == askRecoveryCode || t == askPassphrase
}

// dialog is a panel that the player has opened over the menus. The zero value is none.
//
// Invariant: the clipboard's answer reaches only the dialog that asked for it.
type dialog struct {
	topic    topic
	language words.Language
	text     string // typed so far, or to be shown
	note     string // what came of the last thing that was tried
	replies  chan clipboardReply
	eraseAt  time.Time // when a held Backspace next repeats
}

// clipboardReply is a note to show or, without one, the text that was pasted.
type clipboardReply struct{ note, pasted string }

func (d *dialog) open(l words.Language, t topic) {
	*d = dialog{topic: t, language: l, replies: make(chan clipboardReply, 1)}
}

// openRecoveryCode takes what [lobby.LoadProfile] returns.
func (d *dialog) openRecoveryCode(l words.Language, profile lobby.Profile, err error) {
	d.open(l, tellRecoveryCode)
	if errors.Is(err, lobby.ErrNotKept) {
		d.note = l.Sprintf(unsavedNote)
	} else if err != nil {
		d.note = explain(l, err)
		return
	}
	d.text = profile.RecoveryCode()
}

// panel returns that of a dialog about a code or a passphrase. One that asks for either has a keypad, unless the player has keys.
func (d *dialog) panel(using device) (p Panel) {
	l := d.language
	switch d.topic {
	case askRoomCode:
		p = Panel{screen: JoinScreen, Title: l.Sprintf("Code: %s", d.text+"_"), Lines: []string{l.Sprintf("Type the room's four characters.")}}
	case askRecoveryCode:
		p = Panel{screen: RecoveryEntryScreen, Title: l.Sprintf("Enter a recovery code"), Lines: []string{inGroups(d.text) + "_"}}
	case askPassphrase:
		p = Panel{screen: PassphraseScreen, Title: l.Sprintf("Type the passphrase"), Lines: []string{d.text + "_"}}
	default:
		p = Panel{screen: RecoveryScreen, Title: l.Sprintf("Recovery code"), Lines: []string{
			d.text, l.Sprintf("Keep it somewhere safe. It brings your rating back on any device, and whoever has it can play as you."),
		}}
	}
	p.say(d.note != "", d.note)
	asks := d.topic.takesTyping()
	onScreen := asks && (using == withTouch || using == withGamepad)
	for i := range len(keypad) {
		p.add(onScreen, offer(keypad[i:i+1], typeCharacter))
	}
	p.add(onScreen && d.topic == askPassphrase, offer("Space", typeSpace))
	p.add(onScreen, offer("Erase", eraseCharacter))
	p.add(d.topic == askPassphrase && strings.TrimSpace(d.text) != "", offer("Open the room", useTypedCode, ebiten.KeyEnter))
	p.add(d.topic == askRecoveryCode, offer("Use this code", useTypedCode, ebiten.KeyEnter))
	p.add(asks && clipboard.Supported, offer("Paste", pasteCode, ebiten.KeyTab))
	p.add(!asks && d.text != "" && clipboard.Supported, offer("Copy", copyCode, ebiten.KeyC))
	p.add(!asks, offer("Enter another code", typeRecoveryCode, ebiten.KeyE))
	p.add(true, offer("Back", closeDialog, ebiten.KeyEscape))
	return p
}

// inGroups spaces a recovery code as it was shown, so that a player can find their place in it.
func inGroups(code string) string {
	var spaced []rune
	for i, r := range []rune(code) {
		if i > 0 && i%recoveryGroup == 0 {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, r)
	}
	return string(spaced)
}

// update takes a frame's typing and the clipboard's answer. It returns a code once that is whole.
func (d *dialog) update() (code string, whole bool) {
	select {
	case reply := <-d.replies:
		if reply.note == "" {
			return d.takePasted(reply.pasted)
		}
		d.note = reply.note
	default:
	}
	if !d.topic.takesTyping() {
		return "", false
	}
	select {
	case text := <-clipboard.Pasted():
		return d.takePasted(text)
	default:
	}
	if !chordHeld() {
		return d.edit(ebiten.AppendInputChars(nil), d.erasing(ebiten.IsKeyPressed(ebiten.KeyBackspace), inpututil.IsKeyJustPressed(ebiten.KeyBackspace)))
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyV) {
		d.paste()
	}
	return "", false
}

// erasing reports whether Backspace takes a character in this frame.
func (d *dialog) erasing(held, justPressed bool) bool {
	const firstRepeat, repeat = 400 * time.Millisecond, 50 * time.Millisecond
	switch now := time.Now(); {
	case justPressed:
		d.eraseAt = now.Add(firstRepeat)
	case held && now.After(d.eraseAt):
		d.eraseAt = now.Add(repeat)
	default:
		return false
	}
	return true
}

func (d *dialog) edit(typed []rune, erase bool) (code string, whole bool) {
	text := []rune(d.text)
	if erase {
		text = text[:max(len(text)-1, 0)]
	}
	for _, r := range typed {
		switch {
		case len(text) >= maxTyped:
		case d.topic == askPassphrase:
			text = append(text, r)
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			text = append(text, unicode.ToUpper(r))
		}
	}
	d.text = string(text)
	if d.topic == askRoomCode && len(text) >= codeLength {
		return string(text[:codeLength]), true
	}
	return "", false
}

func (d *dialog) takePasted(text string) (code string, whole bool) {
	if strings.TrimSpace(text) == "" {
		d.note = d.language.Sprintf("There is no text to paste.")
		return "", false
	}
	return text, true
}

func (d *dialog) paste() {
	l := d.language
	d.useClipboard(func() clipboardReply {
		text, err := clipboard.Read()
		if err != nil {
			return clipboardReply{note: l.Sprintf("Cannot paste: %s", l.Translate(err.Error()))}
		}
		return clipboardReply{pasted: text}
	})
}

func (d *dialog) copy(text string) {
	l := d.language
	d.useClipboard(func() clipboardReply {
		if err := clipboard.Write(text); err != nil {
			return clipboardReply{note: l.Sprintf("Cannot copy: %s", l.Translate(err.Error()))}
		}
		return clipboardReply{note: l.Sprintf("Copied.")}
	})
}

// useClipboard runs a job away from the frame, since the clipboard may ask the player first.
func (d *dialog) useClipboard(job func() clipboardReply) {
	replies := d.replies
	go func() {
		select {
		case replies <- job():
		default:
		}
	}()
}
