//! Pictures of a run, seen from above with X to the right and Y down, as the rows of a map file lie.

mod agents;
mod animation;
mod battle;
mod canvas;
pub mod colours;
mod ground;
mod options;
mod view;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use phalanx::{Activity, AgentId, Command, Event, EventKind, FormationResult, Team, Vec2, World};

use crate::failure::{Failure, Result};
use crate::output::OutputFile;
use crate::runner::{Roster, Watcher};
use agents::{Figure, Mark};
use animation::Animation;
use battle::{Fallen, Streak, Veil};
use canvas::Canvas;
pub use ground::Ground;
pub use options::PictureOptions;
use view::{Framing, Rect, Size, View};

/// Agents kept over all frames, at about 50 bytes each. Larger armies get fewer frames.
const MAX_FIGURES: usize = 3_000_000;
const MAX_GIF_SIDE: u32 = 2048;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Png,
    Gif,
}

struct Frame {
    tick: u32,
    /// In the order of their numbers.
    figures: Vec<Figure>,
    /// How many of [`Recorder::terrain`] had been applied.
    terrain: usize,
    /// How many of [`Recorder::fallen`] there were.
    fallen: usize,
    streaks: Vec<Streak>,
    veil: Option<Veil>,
}

impl Frame {
    /// Draws it over the ground.
    fn draw(&self, canvas: &mut Canvas, view: &View, fallen: &[Fallen]) {
        battle::draw_fallen(canvas, view, &fallen[..self.fallen]);
        agents::draw(canvas, view, &self.figures);
        battle::draw_streaks(canvas, view, &self.streaks);
        self.veil.iter().for_each(|veil| veil.draw(canvas, view));
    }
}

/// Keeps some frames of a run, and draws them at the end, when it is known where everything happened.
pub struct Recorder {
    file: OutputFile,
    format: Format,
    size: Size,
    framing: Framing,
    last_tick: u32,
    tick_rate: u32,
    /// Ticks from one frame to the next, or `None` for the last frame alone.
    interval: Option<u32>,
    frames: Vec<Frame>,
    terrain: Vec<Command>,
    /// The slot that each agent was given, until it is sent elsewhere.
    slots: HashMap<AgentId, Vec2>,
    /// Those who died in the last step, and where all before them did.
    dying: Vec<AgentId>,
    fallen: Vec<Fallen>,
    /// Whose fog is drawn, once that is known.
    fog_team: Option<Team>,
}

impl Recorder {
    pub fn create(path: &Path, options: &PictureOptions, [first_tick, last_tick]: [u32; 2]) -> Result<Self> {
        let refuse = |cause: &str| Failure::BadInput(format!("{}: {cause}", path.display()));
        let (format, side) = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => (Format::Png, 1600),
            Some("gif") => (Format::Gif, 800),
            _ => return Err(refuse("the name of a --picture must end in .png or .gif")),
        };
        let size = options.size.unwrap_or(Size::LongSide(side));
        if format == Format::Gif && size.long_side() > MAX_GIF_SIDE {
            let side = size.long_side();
            return Err(refuse(&format!("--picture-size is {side}, but a GIF takes at most {MAX_GIF_SIDE}")));
        }
        Ok(Self {
            file: OutputFile::create(path)?,
            format,
            size,
            framing: options.view,
            last_tick,
            tick_rate: 1,
            interval: (options.frames > 1)
                .then(|| last_tick.saturating_sub(first_tick).div_ceil(options.frames - 1).max(1)),
            frames: Vec::new(),
            terrain: Vec::new(),
            slots: HashMap::new(),
            dying: Vec::new(),
            fallen: Vec::new(),
            fog_team: options.fog.map(|team| Team(team.into())),
        })
    }

    fn capture(&self, world: &World, roster: &Roster) -> Frame {
        let figures = roster.present(world).filter_map(|(number, agent)| {
            let walks = matches!(agent.activity, Activity::Moving | Activity::Returning | Activity::Patrolling);
            let goal = walks.then_some(Mark::Goal(agent.goal.truncate()));
            let mark = self.slots.get(&agent.id).map(|&slot| Mark::Slot(slot)).or(goal);
            Some(Figure::new(number, &agent, &world.agent_def(agent.id).ok()?, mark))
        });
        let figures: Vec<_> = figures.collect();
        let veil = self.fog_team.and_then(|team| Veil::capture(world, team, self.fog_area(&figures)));
        let (terrain, fallen) = (self.terrain.len(), self.fallen.len());
        Frame { tick: world.tick(), figures, terrain, fallen, streaks: battle::streaks(world), veil }
    }

    /// Where the fog may be lifted within the view, which is not known yet.
    fn fog_area(&self, figures: &[Figure]) -> Rect {
        if let Framing::Given(rect) = self.framing {
            return rect;
        }
        ground::map_extent(&self.terrain).unwrap_or_else(|| {
            let first = self.frames.first().map_or(&[][..], |frame| &frame.figures);
            let rect = Rect::around(first.iter().chain(figures).flat_map(Figure::extent)).framed();
            let margin = 0.5 * (rect.high - rect.low).max_element();
            Rect { low: rect.low - margin, high: rect.high + margin }
        })
    }

    /// Drops every other frame while there are too many agents in them.
    fn thin_out(&mut self) {
        while let Some(interval) = &mut self.interval
            && self.frames.len() > 2
            && self.frames.iter().map(|frame| frame.figures.len()).sum::<usize>() > MAX_FIGURES
        {
            *interval = interval.saturating_mul(2);
            self.frames.retain(|frame| frame.tick.is_multiple_of(*interval) || frame.tick == self.last_tick);
        }
    }

    fn view(&self) -> View {
        let action = || self.frames.iter().flat_map(|frame| &frame.figures).flat_map(Figure::extent);
        let rect = match self.framing {
            Framing::Given(rect) => rect,
            Framing::Agents => Rect::around(action()).framed(),
            Framing::All => ground::map_extent(&self.terrain)
                .unwrap_or_else(|| Rect::around(action().chain(ground::obstacle_corners(&self.terrain))).framed()),
        };
        View::new(rect, self.size)
    }

    fn write_png(&mut self, view: &View) -> Result<()> {
        let mut canvas = Ground::default().updated(&self.terrain).draw(view);
        agents::draw_trails(&mut canvas, view, self.frames.iter().map(|frame| &frame.figures[..]));
        if let Some(last) = self.frames.last() {
            last.draw(&mut canvas, view, &self.fallen);
        }
        self.file.write(|out| encode_png(out, &canvas))
    }

    fn write_gif(&mut self, view: &View) -> Result<()> {
        let Self { file, frames, terrain, .. } = self;
        let seconds = self.interval.unwrap_or(1) as f32 / self.tick_rate as f32;
        file.write(|out| {
            let mut animation = Animation::new(out, view.size, seconds)?;
            let (mut ground, mut applied) = (Ground::default(), 0);
            for alike in frames.chunk_by(|a, b| a.terrain == b.terrain) {
                ground = ground.updated(&terrain[applied..alike[0].terrain]);
                applied = alike[0].terrain;
                let background = ground.draw(view);
                for frame in alike {
                    let mut canvas = background.clone();
                    frame.draw(&mut canvas, view, &self.fallen);
                    animation.add(&canvas, frame.tick == self.last_tick)?;
                }
            }
            animation.finish()
        })
    }
}

impl Watcher for Recorder {
    fn applied(&mut self, command: &Command) {
        match command {
            Command::Move { agents, goals, .. } => {
                for (agent, goal) in agents.iter().zip(goals.iter().cycle()) {
                    if self.slots.get(agent).is_some_and(|&slot| slot != goal.truncate()) {
                        self.slots.remove(agent);
                    }
                }
            }
            _ if Ground::depends_on(command) => self.terrain.push(command.clone()),
            _ => {}
        }
    }

    fn event(&mut self, event: &Event, formation: Option<&FormationResult>, _: &Roster) -> Result<()> {
        if event.kind == EventKind::Died {
            self.dying.push(event.agent);
        }
        if let Some(result) = formation {
            self.slots.extend(result.agents.iter().copied().zip(result.goals.iter().map(|goal| goal.truncate())));
        }
        Ok(())
    }

    fn state(&mut self, world: &World, roster: &Roster) -> Result<()> {
        let tick = world.tick();
        let dead = self.dying.drain(..).filter_map(|agent| world.agent(agent).ok());
        self.fallen.extend(dead.map(|it| Fallen {
            position: it.position.truncate(),
            radius: it.radius,
            team: it.team,
        }));
        if self.fog_team.is_none() && world.fog().is_some() {
            let mut observers = world.agent_ids().filter_map(|agent| world.agent_def(agent).ok());
            self.fog_team = observers.find(|def| def.vision > 0.0).map(|def| def.team);
        }
        if tick == self.last_tick || self.interval.is_some_and(|interval| tick.is_multiple_of(interval)) {
            self.tick_rate = world.tick_rate();
            self.frames.push(self.capture(world, roster));
            self.thin_out();
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        let view = self.view();
        match self.format {
            Format::Png => self.write_png(&view)?,
            Format::Gif => self.write_gif(&view)?,
        }
        self.file.commit()
    }
}

fn encode_png(out: impl Write, canvas: &Canvas) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, canvas.size.x, canvas.size.y);
    encoder.set_color(png::ColorType::Rgb);
    // Flat ground and repeated figures pack better as they are than as differences.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(canvas.pixels.as_flattened())?;
    Ok(writer.finish()?)
}
