package ebitenrun

// develop is for the desktop, so that a page's download has none of it.
func develop[S any, I, E comparable](*shell[S, I, E]) {}
