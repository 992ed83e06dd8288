package paint

// Blue and orange stay apart under the common kinds of colour blindness.
var teamColors = [...]Color{RGB(0x3fc8ff), RGB(0xff8a3d)}

// TeamColor returns the colour of team 0 or 1, and Paper for any other.
func TeamColor(team int) Color {
	if team < 0 || team >= len(teamColors) {
		return Paper
	}
	return teamColors[team]
}

// TeamMark draws a team's shape, so that no one has to tell teams by colour: a
// disc for team 0 and a diamond for team 1.
func (c *Canvas) TeamMark(team int, centre Vec, radius float32, color Color) {
	if team == 0 {
		c.Circle(centre, radius, color)
		return
	}
	r := radius * 1.25
	c.Polygon(color, centre.Add(Vec{r, 0}), centre.Add(Vec{0, r}), centre.Add(Vec{-r, 0}), centre.Add(Vec{0, -r}))
}
