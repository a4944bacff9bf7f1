//! The look that up to eight listeners take together. It sees what each would see [by itself](Eye::look).

use fearless_simd::{Simd, dispatch};

use super::gaze::Gaze;
use super::listener::Listeners;
use super::memory::{Found, Memory, current};
use super::sight::Eye;
use crate::base::math::set_bits;
use crate::settings::Sense;
use crate::spatial::{FINDS, NOBODY, SURVEYORS, Search, Survey, row_of};

/// All arrays are by lane.
pub struct Party<'a> {
    gazes: [Gaze<'a>; SURVEYORS],
    survey: Survey,
    /// Whether the survey can serve the listener.
    is_served: [bool; SURVEYORS],
    /// A bit for each current memory that lasts only by automatic success.
    assumed: [u8; SURVEYORS],
    /// A bit for each find that it did not see before.
    newcomers: [u32; SURVEYORS],
}

impl<'a> Party<'a> {
    /// Looks around for the listeners in `rows`, of which there is at least one.
    #[inline(always)]
    pub fn new(eye: &mut Eye<'a>, rows: &[usize], listeners: &Listeners) -> Self {
        let gaze = eye.gaze(rows[0]);
        let survey = Survey {
            searches: [Search { teams: 0, ..gaze.search }; SURVEYORS],
            horizons: [0.0; SURVEYORS],
            shadows: Default::default(),
            ignored: [[u32::MAX; SURVEYORS]; FINDS + 1],
            keys: [[NOBODY; SURVEYORS]; FINDS],
        };
        let mut party =
            Self { gazes: [gaze; SURVEYORS], survey, is_served: [false; _], assumed: [0; _], newcomers: [0; _] };
        dispatch!(eye.level, simd => party.look(simd, eye, rows, listeners));
        party
    }

    #[inline(always)]
    fn look<S: Simd>(&mut self, simd: S, eye: &mut Eye<'a>, rows: &[usize], listeners: &Listeners) {
        for (lane, &row) in (0..SURVEYORS).zip(rows) {
            let gaze = eye.gaze(row);
            let goes_by_teams = eye.tells_teams_apart && !eye.env.attitudes.personal.concerns(gaze.body.id);
            self.gazes[lane] = gaze;
            if goes_by_teams && gaze.def.max_seen as usize <= FINDS && self.recall(lane, listeners.memories(row)) {
                self.is_served[lane] = true;
                self.survey.searches[lane] = gaze.search;
                self.survey.shadows[lane] = gaze.shadow();
                self.survey.horizons[lane] = gaze.def.radius * gaze.def.radius;
                self.survey.ignored[FINDS][lane] = row as u32;
            }
        }
        self.survey.run(simd, eye.tree);
        self.newcomers = self.survey.newcomers(simd);
    }

    /// Judges those seen at the last check. False if they are too many.
    #[inline(always)]
    fn recall(&mut self, lane: usize, memories: &[Memory]) -> bool {
        for (place, memory) in current(memories, Sense::SIGHT).enumerate() {
            if place == FINDS {
                return false;
            }
            let Some(recollection) = self.gazes[lane].recall(memory) else { continue };
            self.survey.ignored[place][lane] = recollection.row as u32;
            self.survey.keys[place][lane] = recollection.key;
            self.assumed[lane] |= u8::from(recollection.is_assumed) << place;
        }
        true
    }

    /// Whom the listener in `lane` sees now, nearest first.
    #[inline(always)]
    pub fn seen<'b>(&self, lane: usize, eye: &'b mut Eye, memories: &[Memory]) -> &'b [Found] {
        let gaze = &self.gazes[lane];
        if !self.is_served[lane] {
            return eye.look(gaze, memories, false);
        }
        let keys = self.survey.keys[..gaze.def.max_seen as usize].iter().map(|keys| keys[lane]);
        let seen = keys.take_while(|&key| key != NOBODY).map(row_of);
        let newcomers = set_bits(u64::from(self.newcomers[lane]) & ((1 << gaze.def.max_seen) - 1));
        let has_line = |other: usize| gaze.has_line_to(other, gaze.env.agents.body(other).position - gaze.search.eye);
        if gaze.has_walls && !newcomers.map(|place| row_of(self.survey.keys[place % FINDS][lane])).all(has_line) {
            return eye.look(gaze, memories, true);
        }
        gaze.report(seen, memories, self.assumed[lane].into(), &mut eye.found)
    }
}
