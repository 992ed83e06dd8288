package clipboard

import (
	"errors"
	"strings"
	"syscall/js"
)

var errRefused = errors.New("the browser keeps the clipboard from this page")

func init() {
	window := js.Global()
	if !window.Get("document").Truthy() {
		return
	}
	// Ebitengine cancels every key that reaches its canvas, and the paste with it.
	const capture = true
	window.Call("addEventListener", "keydown", handler(func(event js.Value) {
		if chord := event.Get("ctrlKey").Truthy() || event.Get("metaKey").Truthy(); chord && strings.EqualFold(event.Get("key").String(), "v") {
			event.Call("stopPropagation")
		}
	}), capture)
	window.Call("addEventListener", "paste", handler(func(event js.Value) {
		if event.Get("target").Get("tagName").String() == "INPUT" {
			return // a text box takes its own
		}
		select {
		case pasted <- event.Get("clipboardData").Call("getData", "text").String():
		default:
		}
	}))
}

func handler(handle func(js.Value)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
}

func read() (string, error) {
	text, err := call("readText")
	if err != nil {
		return "", err
	}
	return text.String(), nil
}

func write(text string) error {
	if _, err := call("writeText", text); err == nil {
		return nil
	}
	// A page on plain HTTP, as on a LAN, has only the older way.
	document := js.Global().Get("document")
	focused, area := document.Get("activeElement"), document.Call("createElement", "textarea")
	area.Set("value", text)
	area.Get("style").Set("cssText", "position: fixed; top: 0; opacity: 0")
	document.Get("body").Call("append", area)
	area.Call("select")
	copied := document.Call("execCommand", "copy").Bool()
	area.Call("remove")
	focused.Call("focus")
	if !copied {
		return errRefused
	}
	return nil
}

// call calls a method of navigator.clipboard and waits for its promise.
func call(method string, args ...any) (result js.Value, err error) {
	clipboard := js.Global().Get("navigator").Get("clipboard")
	if !clipboard.Truthy() || !clipboard.Get(method).Truthy() {
		return result, errRefused
	}
	done := make(chan error, 1)
	kept := handler(func(value js.Value) { result = value; done <- nil })
	broken := handler(func(js.Value) { done <- errRefused })
	defer kept.Release()
	defer broken.Release()
	clipboard.Call(method, args...).Call("then", kept, broken)
	err = <-done
	return result, err
}
