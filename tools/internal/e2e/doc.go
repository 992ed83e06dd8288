// Package e2e tests the built programs as players use them: a real server,
// desktop windows under Xvfb, pages in headless Chromium, and bots.
//
// Run it with `make e2e`. It needs Linux, chromium, Xvfb, xdotool and a software
// OpenGL driver. Tests learn what is on a screen from Arena's status lines.
//
// The tests of real networks build LANs and NATs from network namespaces. They
// need iproute2 and nftables, and skip unless they run as root.
//
// E2E_SCREENSHOTS names a folder for pictures of the screens. Without it, only
// a failing test saves them, in a temporary folder that it names.
package e2e
