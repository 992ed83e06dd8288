package screens

import "syscall/js"

// tabStorage is one text that outlasts a reload, but not the tab. A browser that refuses it loses only that.
type tabStorage struct{}

const tabKey = "arena-chat"

// storage goes through Reflect, so that a refusal is a panic that can be recovered from.
func (*tabStorage) storage() js.Value {
	return js.Global().Get("Reflect").Call("get", js.Global(), "sessionStorage")
}

func (t *tabStorage) get() string {
	defer func() { _ = recover() }()
	return t.storage().Call("getItem", tabKey).String()
}

func (t *tabStorage) set(text string) {
	defer func() { _ = recover() }()
	t.storage().Call("setItem", tabKey, text)
}
