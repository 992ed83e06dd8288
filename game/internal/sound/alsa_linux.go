package sound

import "github.com/ebitengine/purego"

// hushDriver stops ALSA printing its whole search for a card on a machine that
// has none. The error that it returns says enough.
func hushDriver() {
	alsa, err := purego.Dlopen("libasound.so.2", purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	if err != nil {
		return
	}
	setHandler, err := purego.Dlsym(alsa, "snd_lib_error_set_handler")
	if err != nil {
		return
	}
	// A null handler restores the printing, and not every processor can call
	// back into Go. This function reads no argument and has no effect.
	if ignore, err := purego.Dlsym(alsa, "snd_asoundlib_version"); err == nil {
		purego.SyscallN(setHandler, ignore)
	}
}
