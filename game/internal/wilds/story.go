package wilds

import "github.com/retick/retick/game/internal/rules"

// The counters of the world.Story.
const (
	StorySlain  = iota // monsters
	StoryBosses        // world bosses
)

// ChapterID is a row of the table of chapters.
type ChapterID uint8

// Chapters is the number of chapters.
const Chapters = ChapterID(len(chapters))

// Table returns the chapter's row, which must not be changed.
func (id ChapterID) Table() *Chapter { return &chapters[id] }

// Chapter is a stretch of the story that all lines share.
type Chapter struct {
	Title, Text string
	Change      string // what it does to the world, in a few words
	From        uint32 // the monsters slain at which it begins

	Kinds  rules.MonsterID // the rows below this one roam
	Bosses rules.HeroID    // so many of the bosses come, in turn
	Elites int             // out of 100 monsters
	Bounty rules.Percent   // more experience
}

var chapters = [...]Chapter{
	{
		Title: "The Last Lantern", Text: "The wilds have crept up to the shrine's gate. One fire still burns. Push them back.",
		Change: "The Colossus walks", Kinds: rules.Stormeye, Bosses: 1,
	},
	{
		Title: "Eyes in the Storm", Text: "Something has noticed the thinning herds. The clouds open, and look down.",
		Change: "Stormeyes roam", From: 2000, Kinds: rules.Monsters, Bosses: 1,
	},
	{
		Title: "The Pale King", Text: "The beasts were only fleeing. What drove them from the mountain has come down after them.",
		Change: "The Pale King comes in turn", From: 10_000, Kinds: rules.Monsters, Bosses: 2,
	},
	{
		Title: "The King's Own", Text: "He crowns the fiercest of the fallen and sends them back. They remember you.",
		Change: "Elite monsters roam", From: 50_000, Kinds: rules.Monsters, Bosses: 2, Elites: 10,
	},
	{
		Title: "First Light", Text: "Lanterns burn from the lake to the spire. The wilds will never be tame, but they fear you now.",
		Change: "Half as much experience again", From: 250_000, Kinds: rules.Monsters, Bosses: 2, Elites: 15, Bounty: 50,
	},
}

// chapterAt returns the chapter that so many slain monsters have reached.
func chapterAt(slain int64) (id ChapterID) {
	for id+1 < Chapters && slain >= int64(chapters[id+1].From) {
		id++
	}
	return id
}
