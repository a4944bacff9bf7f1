//! The fog in a snapshot, and in the hash.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::observers::Observer;
use super::tiles::{Key, Tile};
use super::{Fog, FogDef, Reveal, Rules};
use crate::base::error::Result;
use crate::base::hash::hash_seeded;
use crate::base::limits::{MAX_COORDINATE, MAX_FOG_SIDE};
use crate::base::math::are_within;
use crate::serial::{Sections, Tag, Writer, damaged, digest_all, digest_long, record, require};
use crate::teams::Team;

const FOG: Tag = b"FOGW";
const OBSERVERS: Tag = b"FOGO";

record!(Observer { cell_bits, radius, eye, team, flies; padding });

#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    rules: Cow<'a, Rules>,
    tiles: Vec<(Key, Cow<'a, [u64]>)>,
}

impl Reveal {
    fn is_valid(&self, def: &FogDef) -> bool {
        self.team <= Team::UNAFFILIATED
            && are_within(&[self.center], MAX_COORDINATE)
            && (0.0..=MAX_FOG_SIDE as f32 * def.cell_size).contains(&self.radius)
    }
}

fn words(tile: &Tile) -> &[u64] {
    bytemuck::cast_slice(std::slice::from_ref(tile))
}

impl Fog {
    fn saved(&self) -> Saved<'_> {
        let tiles = self.tiles.0.iter().map(|(&key, tile)| (key, Cow::Borrowed(words(tile))));
        Saved { rules: Cow::Borrowed(&self.rules), tiles: tiles.collect() }
    }

    pub fn save(&self, out: &mut Writer) {
        if self.def().is_some() {
            out.value(FOG, &self.saved());
            out.table(OBSERVERS, &self.pending);
        }
    }

    pub fn load(from: &Sections) -> Result<Self> {
        if from.optional(FOG).is_none() {
            return Ok(Self::default());
        }
        let Saved { rules, tiles } = from.value(FOG)?;
        let mut fog = Self { rules: rules.into_owned(), pending: from.table(OBSERVERS)?, ..Self::default() };
        let def = fog.rules.def.ok_or_else(|| damaged("the fog has no settings"))?;
        def.validate()?;
        let Rules { reveals, ticks_left, .. } = &fog.rules;
        require(reveals.iter().all(|it| it.is_valid(&def)), "a reveal is out of range")?;
        require(fog.pending.iter().all(|it| it.is_valid(&def)), "an observer of the fog is out of range")?;
        require(*ticks_left > 0 || fog.pending.is_empty(), "observers are left over from a cycle of the fog")?;
        fog.add_up_reveals(&def);
        super::check_lasting(fog.rules.reveals.len(), fog.revealed_squares)?;
        for (key, words) in tiles {
            let &[tile] = bytemuck::try_cast_slice::<u64, Tile>(&words).unwrap_or_default() else {
                return Err(damaged("a tile of the fog has the wrong size"));
            };
            *fog.tiles.get_or_add(key) = tile;
        }
        Ok(fog)
    }

    pub fn digest(&self) -> u64 {
        let Rules { def: Some(def), shares, reveals, ticks_left } = &self.rules else { return 0 };
        let FogDef { cell_size, interval, walls_hide, heights_hide, target_height, limits_targets } = *def;
        let reveal = |&Reveal { team, center, radius, until }: &Reveal| {
            [team.0.into(), center.x.to_bits(), center.y.to_bits(), radius.to_bits(), until]
        };
        let rules = [
            digest_long(&[cell_size, interval, target_height], (*ticks_left).into()),
            digest_long(&[walls_hide, heights_hide, limits_targets], 0),
            digest_all(shares.iter().map(|(team, source)| [team.0, source.0])),
            digest_all(reveals.iter().map(reveal)),
            digest_long(&self.pending, 0),
        ];
        self.tiles.0.iter().fold(digest_long(&rules, 0), |digest, (&(team, [x, y]), tile)| {
            digest_long(words(tile), hash_seeded(bytemuck::bytes_of(&[team.0.into(), x, y]), digest))
        })
    }

    /// All of its state, for a diff.
    #[cfg(feature = "cli")]
    pub fn describe(&self) -> serde_json::Value {
        serde_json::json!({ "fog": self.saved(), "fog_observers": self.pending })
    }
}
