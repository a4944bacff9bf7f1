//! All that the viewer holds: a battle, replays, the selection, and how time moves.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::mpsc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::files::{self, File, Opened};
use super::request::{Request, refusal};
use super::selection::Selection;
use super::stage::Stage;
use super::timings::Timings;
use crate::failure::{Result, complain};

const SPEEDS: RangeInclusive<f32> = 0.01..=100.0;
const KEPT_NOTICES: usize = 4;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Download {
    Scene,
    Tuning,
    Replay,
}

pub struct Sandbox {
    pub stage: Stage,
    pub selection: Selection,
    pub timings: Timings,
    /// Counts the scenes and replays that were opened, so that a page knows when to start afresh.
    pub epoch: u32,
    /// It is unset until the first page comes, so that nobody misses the start.
    playing: Option<bool>,
    speed: Option<f32>,
    /// The tick that it hurries to.
    goal: Option<u32>,
    threads: u32,
    /// What went wrong outside any request, each with its number and its level.
    pub notices: VecDeque<(u32, &'static str, String)>,
    warnings: (mpsc::Sender<String>, mpsc::Receiver<String>),
}

impl Sandbox {
    pub fn new(opened: Opened, threads: u32) -> Result<Self> {
        let warnings = mpsc::channel();
        let stage = Stage::open(opened, threads, warnings.0.clone())?;
        let playing = stage.battle().is_none().then_some(false);
        let (selection, timings, notices, epoch, goal) = Default::default();
        Ok(Self { stage, selection, timings, epoch, playing, speed: Some(1.0), goal, threads, notices, warnings })
    }

    /// A page has come.
    pub fn greet(&mut self) {
        self.playing.get_or_insert(true);
    }

    /// What fails to open changes nothing, and replays leave the battle waiting.
    pub fn open(&mut self, opened: Opened) -> Result<()> {
        let stage = Stage::open(opened, self.threads, self.warnings.0.clone())?;
        let old = std::mem::replace(&mut self.stage, stage);
        if let (Stage::Review(_, waiting), Stage::Battle(battle) | Stage::Review(_, Some(battle))) =
            (&mut self.stage, old)
        {
            *waiting = Some(battle);
        }
        self.start_afresh(self.stage.battle().is_some());
        Ok(())
    }

    /// Opens a second replay beside the one that is shown, or beside the battle's.
    pub fn compare(&mut self, files: Vec<File>) -> Result<()> {
        let [other] = <[File; 1]>::try_from(files).map_err(|_| refusal("choose one replay to compare with"))?;
        self.open(Opened::Replays(vec![self.recording()?, other]))
    }

    fn start_afresh(&mut self, playing: bool) {
        self.selection = Selection::default();
        self.timings.clear();
        self.epoch += 1;
        self.playing = Some(playing);
        self.goal = None;
    }

    fn recording(&self) -> Result<File> {
        Ok(match &self.stage {
            Stage::Battle(battle) => File { name: "this battle".into(), bytes: battle.replay()? },
            Stage::Review(review, _) => {
                let File { name, bytes } = review.player().file();
                File { name: name.clone(), bytes: bytes.clone() }
            }
        })
    }

    pub fn download(&self, what: Download) -> Result<Vec<u8>> {
        match what {
            Download::Scene => self.stage.any_battle()?.scene_as_played().map(String::into_bytes),
            Download::Tuning => self.stage.any_battle()?.scene_as_tuned().map(String::into_bytes),
            Download::Replay => self.recording().map(|file| file.bytes),
        }
    }

    pub fn handle(&mut self, request: &Request) -> Result<Value> {
        let tick = self.goal.unwrap_or(self.stage.world().tick());
        match *request {
            Request::Status => {}
            Request::Survey => return Ok(self.survey()),
            Request::Play(playing) => self.play(playing)?,
            Request::Speed(Some(speed)) if !SPEEDS.contains(&speed) => {
                return Err(refusal(&format!(
                    "speed is {speed}, but must be from {} to {}",
                    SPEEDS.start(),
                    SPEEDS.end()
                )));
            }
            Request::Speed(speed) => self.speed = speed,
            Request::Step(by) => self.seek_near(tick.saturating_add_signed(by))?,
            Request::Seek(tick) => self.seek(tick)?,
            Request::Example(ref name) => self.open(files::example(name)?)?,
            Request::Restart { keep_tuning } => {
                let (source, scene) = self.stage.any_battle()?.source(keep_tuning)?;
                self.open(Opened::Scene(source, scene))?;
            }
            Request::Review => {
                self.open(Opened::Replays(vec![self.recording()?]))?;
                self.seek_near(tick)?;
            }
            Request::Resume => self.resume()?,
            Request::Side(side) => self.show_side(side, tick)?,
            Request::ShowDifference => self.show_difference()?,
            Request::Select { ref pick, add } => {
                self.selection.pick(pick, add, self.stage.world(), self.stage.roster())?
            }
            Request::Remember(digit) => self.selection.remember(digit),
            Request::Act(ref act) => match &mut self.stage {
                Stage::Battle(battle) => battle.act(act, &self.selection)?,
                Stage::Review(..) => return Err(refusal("a replay can only be watched")),
            },
        }
        Ok(self.status())
    }

    fn play(&mut self, playing: bool) -> Result<()> {
        let (first, last) = self.stage.reach().into_inner();
        self.goal = None;
        if playing && self.stage.world().tick() >= last {
            self.seek(first)?;
        }
        self.playing = Some(playing);
        Ok(())
    }

    fn seek(&mut self, tick: u32) -> Result<()> {
        let (first, last) = self.stage.reach().into_inner();
        match &mut self.stage {
            Stage::Battle(_) if tick < first => return Err(refusal("a battle cannot go back, but its replay can")),
            Stage::Battle(_) => {}
            Stage::Review(review, _) if (first..=last).contains(&tick) => review.player_mut().approach(tick)?,
            Stage::Review(..) => {
                return Err(refusal(&format!("tick is {tick}, but the replay holds ticks {first} to {last}")));
            }
        }
        self.playing = Some(false);
        self.goal = (self.stage.world().tick() < tick).then_some(tick);
        Ok(())
    }

    fn seek_near(&mut self, tick: u32) -> Result<()> {
        let (first, last) = self.stage.reach().into_inner();
        self.seek(tick.clamp(first, last))
    }

    fn resume(&mut self) -> Result<()> {
        let Stage::Review(_, waiting) = &mut self.stage else { return Ok(()) };
        self.stage = Stage::Battle(waiting.take().ok_or(refusal("there is no battle to go back to"))?);
        self.start_afresh(false);
        Ok(())
    }

    fn show_side(&mut self, side: usize, tick: u32) -> Result<()> {
        let review = self.stage.review()?;
        if side >= review.players.len() {
            return Err(refusal(&format!("side is {side}, but must be less than {}", review.players.len())));
        }
        review.side = side;
        self.seek_near(tick)
    }

    fn show_difference(&mut self) -> Result<()> {
        let difference = self.stage.review()?.difference.clone().ok_or(refusal("there is no difference to show"))?;
        self.selection.replace(Vec::from_iter(difference.agent));
        self.seek_near(difference.tick)
    }

    /// The time from one step to the next, or `None` while time stands still.
    pub fn interval(&self) -> Option<Duration> {
        let rate = self.stage.world().tick_rate() as f32;
        match (self.goal, self.playing, self.speed) {
            (Some(_), ..) | (_, Some(true), None) => Some(Duration::ZERO),
            (_, Some(true), Some(speed)) => Some(Duration::from_secs_f32(1.0 / (rate * speed))),
            _ => None,
        }
    }

    pub fn is_seeking(&self) -> bool {
        self.goal.is_some()
    }

    /// A step that fails pauses, and leaves a notice.
    pub fn step(&mut self) {
        let outcome = match &mut self.stage {
            Stage::Battle(battle) => battle.advance(),
            Stage::Review(review, _) => review.player_mut().advance(),
        };
        self.timings.add(self.stage.world());
        let tick = self.stage.world().tick();
        self.goal.take_if(|goal| tick >= *goal);
        if outcome.is_err() || tick >= *self.stage.reach().end() {
            self.playing = Some(false);
            self.goal = None;
        }
        if let Err(failure) = outcome {
            self.notify("error", failure.into_message());
        }
    }

    pub fn collect_warnings(&mut self) {
        while let Ok(warning) = self.warnings.1.try_recv() {
            self.notify("warning", warning);
        }
    }

    fn notify(&mut self, level: &'static str, message: String) {
        complain(level, &message);
        let number = self.notices.back().map_or(1, |notice| notice.0 + 1);
        self.notices.push_back((number, level, message));
        if self.notices.len() > KEPT_NOTICES {
            self.notices.pop_front();
        }
    }

    /// It has the hash only while time stands still, as that takes a good part of a step.
    pub fn status(&self) -> Value {
        let world = self.stage.world();
        json!({
            "epoch": self.epoch, "tick": world.tick(), "agents": world.agent_count(), "goal": self.goal,
            "playing": self.playing == Some(true), "speed": self.speed,
            "hash": self.interval().is_none().then(|| format!("{:016x}", world.hash())),
        })
    }

    fn survey(&self) -> Value {
        let mut status = self.status();
        status["extent"] = json!(self.stage.extent());
        status
    }
}
