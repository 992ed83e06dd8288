package draw

import (
	"cmp"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/sound"
)

// look is how an effect shows and sounds.
type look struct {
	cue     sound.Cue
	seconds float32
	site    site
	height  float32     // up its site, as a share
	color   paint.Color // none for the magic of the hero that caused it
	sparks  int
	puffs   int
	reach   float32 // of the sparks and puffs
	lift    float32 // how far the sparks float up
	ring    float32 // its last radius
	beam    float32 // the height of a shaft of light
	flash   float32 // the radius of a star at the start
	shake   float32
}

// site is where an effect shows.
type site uint8

const (
	onFighter   site = iota
	onSkin           // on the attacker's side
	onGuard          // farther out on that side
	onBothEnds       // of a swap
	onBrink          // where it fell
	onNewShot        // that has begun to act
	onSpentShot      // that has burst
	onMonster
)

var (
	dust  = paint.RGB(0xd9bfd6)
	glint = paint.RGB(0xcdeeff)
)

var looks = [rules.EffectKinds]look{
	rules.Jumped:       {cue: sound.Jump, seconds: 0.3, color: dust, puffs: 4, reach: 30},
	rules.AirJumped:    {cue: sound.AirJump, seconds: 0.28, height: 0.1, color: dust, ring: 34},
	rules.Landed:       {cue: sound.Land, seconds: 0.35, color: dust, puffs: 6, reach: 46},
	rules.Dodged:       {cue: sound.Dodge, seconds: 0.3, color: dust, puffs: 4, reach: 36},
	rules.Swung:        {cue: sound.Swing},
	rules.Charged:      {cue: sound.Charge, seconds: 0.3, height: 0.6, color: paint.Gold, ring: 90},
	rules.Fired:        {cue: sound.Fire, seconds: 0.35},
	rules.Struck:       {cue: sound.Hit, seconds: 0.3, site: onSkin, height: 0.63, sparks: 11, reach: 105, flash: 44, shake: 3},
	rules.Blocked:      {cue: sound.Block, seconds: 0.22, site: onGuard, height: 0.6, color: glint, sparks: 6, reach: 56, flash: 24, shake: 1},
	rules.GuardBroken:  {cue: sound.GuardBreak, seconds: 0.55, height: 0.5, color: glint, sparks: 22, reach: 170, ring: 130, shake: 7},
	rules.KnockedOut:   {cue: sound.KnockOut, seconds: 0.8, height: 0.6, color: paint.Red, sparks: 22, reach: 330, ring: 280, flash: 70, shake: 13},
	rules.Clashed:      {cue: sound.Clash, seconds: 0.3, site: onSpentShot, height: 0.5, color: paint.Gold, sparks: 10, reach: 80, flash: 36, shake: 1.5},
	rules.Parried:      {cue: sound.Parry, seconds: 0.45, site: onGuard, height: 0.6, sparks: 8, reach: 90, ring: 120, flash: 80, shake: 4},
	rules.Erupted:      {cue: sound.Eruption, seconds: 0.4, site: onNewShot, sparks: 6, reach: 60, lift: 70},
	rules.Popped:       {cue: sound.Pop, seconds: 0.35, site: onSpentShot, height: 0.5, sparks: 10, reach: 80, ring: 64},
	rules.Swapped:      {cue: sound.Swap, seconds: 0.35, site: onBothEnds, height: 0.5, sparks: 6, reach: 70, beam: 150, flash: 40},
	rules.Readied:      {cue: sound.Ready, seconds: 0.55, height: 0.5, color: paint.Gold, sparks: 10, reach: 70, lift: 90, ring: 80},
	rules.Unleashed:    {cue: sound.Ultimate, seconds: 0.6, height: 0.55, ring: 340, shake: 6},
	rules.Boosted:      {cue: sound.Boost, seconds: 0.7, height: 0.4, color: paint.Red, sparks: 12, reach: 80, lift: 130, beam: 240},
	rules.Enraged:      {cue: sound.Roar, seconds: 1.2, height: 0.6, sparks: 12, reach: 520, ring: 460, shake: 12},
	rules.Fell:         {cue: sound.Fall, seconds: 0.9, site: onBrink, color: paint.Gold, sparks: 26, reach: 300, lift: 340, ring: 260, beam: 760, flash: 170, shake: 10},
	rules.Shocked:      {cue: sound.Zap, seconds: 0.45, height: 0.6, color: paint.RGB(0xfff59a), sparks: 18, reach: 150, ring: 80, flash: 70, shake: 8},
	rules.Burned:       {cue: sound.Flame, seconds: 0.4, height: 0.5, color: fireColor, sparks: 9, reach: 60, lift: 90},
	rules.Revived:      {cue: sound.Shimmer, seconds: 0.8, height: 0.3, color: reviveColor, sparks: 14, reach: 90, lift: 140, ring: 120, beam: 320},
	rules.MonsterSlain: {cue: sound.Pop, seconds: 0.45, site: onMonster, height: 0.5, sparks: 10, puffs: 4, reach: 100, ring: 70},

	rules.NightFell:         {cue: sound.Omen},
	rules.Chose:             {cue: sound.Choice},
	rules.HazardWarned:      {cue: sound.Warning},
	rules.HazardBegan:       {cue: sound.Hazard, seconds: 0.5, shake: 3},
	rules.MutationAnnounced: {cue: sound.Omen},
	rules.Mutated:           {cue: sound.Mutation, seconds: 0.4, shake: 3},
	rules.RoundBegan:        {cue: sound.Round},
	rules.FightBegan:        {cue: sound.Fight},
	rules.SuddenDeathBegan:  {cue: sound.SuddenDeath, seconds: 0.7, shake: 6},
	rules.RoundEnded:        {cue: sound.RoundEnd},
	rules.MatchEnded:        {cue: sound.Fanfare},
	rules.RematchAsked:      {cue: sound.MenuSelect},
}

// A move that does less than lightDamage has the light looks, and one that does
// heavyDamage or more the heavy ones, where there are such.
const lightDamage, heavyDamage = 48, 80

var lightLooks = [rules.EffectKinds]*look{
	rules.Swung:  {cue: sound.LightSwing},
	rules.Struck: {cue: sound.LightHit, seconds: 0.24, site: onSkin, height: 0.63, sparks: 7, reach: 75, flash: 32, shake: 1.5},
}

var heavyLooks = [rules.EffectKinds]*look{
	rules.Swung:   {cue: sound.HeavySwing, seconds: 0.35, color: dust, puffs: 4, reach: 50, shake: 1.5},
	rules.Struck:  {cue: sound.HeavyHit, seconds: 0.42, site: onSkin, height: 0.63, sparks: 18, reach: 165, ring: 90, flash: 58, shake: 7},
	rules.Blocked: {cue: sound.Block, seconds: 0.3, site: onGuard, height: 0.6, color: glint, sparks: 12, reach: 95, flash: 38, shake: 3.5},
}

// weighedLook suits a kind of effect to the damage behind it, and gives it a colour if it has none.
func weighedLook(kind rules.EffectKind, damage int, color paint.Color) look {
	l := looks[kind]
	if light := lightLooks[kind]; light != nil && damage < lightDamage {
		l = *light
	}
	if heavy := heavyLooks[kind]; heavy != nil && damage >= heavyDamage {
		l = *heavy
	}
	l.color = cmp.Or(l.color, color)
	return l
}

// lookOf suits an effect to the weight and the form of the move behind it.
func lookOf(effect rules.Effect, mover rules.HeroID) look {
	switch effect.Kind {
	case rules.MonsterStruck:
		effect.Kind = rules.Struck
		l := lookOf(effect, mover)
		l.site, l.shake = onMonster, l.shake/2 // such blows never stop
		return l
	case rules.MonsterAttacked:
		l := bestiary[effect.Monster].strike
		l.site = onMonster
		return l
	}
	move, o := &mover.Table().Moves[effect.Slot], outfits[mover]
	l := weighedLook(effect.Kind, int(move.Hit.Damage), o.magic())
	if move.Shot.Form != rules.NoShot {
		switch form := &forms[move.Shot.Form]; effect.Kind {
		case rules.Fired:
			l.cue = form.fired
			if move.Shot.Wait == 0 {
				l.shake = form.shake
			}
		case rules.Erupted:
			l.cue, l.shake, l.color = form.erupted, form.shake, cmp.Or(form.color, l.color)
		case rules.Struck:
			l.cue, l.color = form.struck, cmp.Or(form.color, l.color)
		}
	} else if effect.Kind == rules.Swung && o.fiery && move.Motion == rules.Cast {
		l.cue = sound.Flame
	}
	return l
}
