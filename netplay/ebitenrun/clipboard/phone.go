//go:build android || ios

package clipboard

import "errors"

// Go takes Android for Linux and iOS for macOS, but neither has those systems' clipboards.

func write(string) error { return errors.ErrUnsupported }

func read() (string, error) { return "", errors.ErrUnsupported }

func listen() {}
