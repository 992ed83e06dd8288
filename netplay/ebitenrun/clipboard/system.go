//go:build (darwin && !ios) || windows

package clipboard

import "github.com/atotto/clipboard"

func write(text string) error { return clipboard.WriteAll(text) }

func read() (string, error) { return clipboard.ReadAll() }

func listen() {}
