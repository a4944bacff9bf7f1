//! How the rest tells agents where to go.

use glam::Vec2;

use super::{Aim, Deference, Locomotion, Pause, Wake, Walk};
use crate::agents::{Activity, Agents, Body, Profile};
use crate::base::clock::Clock;
use crate::base::math::{length, max};
use crate::exec::prefetch_whole;
use crate::pathfinding::Course;
use crate::terrain::Terrain;
use crate::terrain::space::Space;

/// The part of its speed by which the velocity that a member of a squad holds may be off.
const RANK_TOLERANCE: f32 = 0.03;

/// All agents, for a command or a serial pass to direct.
pub struct Movers<'a> {
    pub agents: &'a mut Agents,
    pub locomotion: &'a mut Locomotion,
    pub terrain: &'a Terrain,
    pub clock: Clock,
}

/// Some rows, for one task of a parallel pass to direct.
pub struct MoverChunk<'a> {
    agents: &'a Agents,
    tick: u32,
    first_row: usize,
    walks: &'a mut [Walk],
    courses: &'a mut [Course],
    awake: &'a mut [Wake],
}

/// One agent. It changes nothing that another agent can see before the next step.
pub struct Mover<'a> {
    pub body: &'a Body,
    pub profile: &'a Profile,
    tick: u32,
    walk: &'a mut Walk,
    course: &'a mut Course,
    wake: &'a mut Wake,
}

impl Locomotion {
    #[inline]
    pub fn mover<'a>(&'a mut self, agents: &'a Agents, row: usize, clock: Clock) -> Mover<'a> {
        Mover {
            body: agents.body(row),
            profile: agents.profile(row),
            tick: clock.tick,
            walk: &mut self.walks[row],
            course: &mut self.courses[row],
            wake: &mut self.awake[row],
        }
    }

    /// All rows, in chunks of `size`.
    pub fn mover_chunks<'a>(
        &'a mut self,
        agents: &'a Agents,
        size: usize,
        clock: Clock,
    ) -> impl ExactSizeIterator<Item = MoverChunk<'a>> + Send {
        let walks = self.walks.records_mut().chunks_mut(size);
        let courses = self.courses.records_mut().chunks_mut(size);
        let awake = self.awake.records_mut().chunks_mut(size);
        walks.zip(courses).zip(awake).enumerate().map(move |(chunk, ((walks, courses), awake))| MoverChunk {
            agents,
            tick: clock.tick,
            first_row: chunk * size,
            walks,
            courses,
            awake,
        })
    }
}

impl MoverChunk<'_> {
    pub fn first_row(&self) -> usize {
        self.first_row
    }

    /// Says that the [`mover`](Self::mover) of `row` will soon be asked for.
    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        prefetch_whole(self.walks, row - self.first_row);
    }

    /// The same for its route, which only a walker needs.
    #[inline(always)]
    pub fn prefetch_course(&self, row: usize) {
        prefetch_whole(self.courses, row - self.first_row);
    }

    #[inline(always)]
    pub fn mover(&mut self, row: usize) -> Mover<'_> {
        let place = row - self.first_row;
        Mover {
            body: self.agents.body(row),
            profile: self.agents.profile(row),
            tick: self.tick,
            walk: &mut self.walks[place],
            course: &mut self.courses[place],
            wake: &mut self.awake[place],
        }
    }
}

impl Movers<'_> {
    #[inline]
    pub fn mover(&mut self, row: usize) -> Mover<'_> {
        self.locomotion.mover(self.agents, row, self.clock)
    }

    #[inline]
    pub fn body(&self, row: usize) -> &Body {
        self.agents.body(row)
    }

    #[inline]
    pub fn profile(&self, row: usize) -> &Profile {
        self.agents.profile(row)
    }

    #[inline]
    pub fn walk(&self, row: usize) -> &Walk {
        &self.locomotion.walks[row]
    }

    #[inline]
    pub fn aim(&self, row: usize) -> Aim {
        Aim::new(self.profile(row), self.walk(row), &self.locomotion.courses[row], self.terrain)
    }

    /// The walls that stop the agent.
    pub fn walls(&self, row: usize) -> Space<'_> {
        self.terrain.space_for(self.agents.move_filter(row))
    }

    /// Whether the agent can be sent anywhere.
    pub fn takes_orders(&self, row: usize) -> bool {
        self.profile(row).takes_orders() && self.body(row).activity != Activity::Dying
    }

    /// Whether the stop latch or a stun keeps the agent from walking, which is not being stuck.
    pub fn is_held(&self, row: usize) -> bool {
        self.profile(row).def.stopped || self.walk(row).is_rooted()
    }

    /// What an agent does decides how it gives way, so its neighbours must meet it anew.
    pub fn set_activity(&mut self, row: usize, activity: Activity) {
        self.agents.set_activity(row, activity);
        self.locomotion.awake[row] = Wake::Awake;
    }

    /// Lets a new walk take over the `course` of the last, if a step from that one's goal leads to its own. An army whose
    /// order shifts on every tick would otherwise ask for routes faster than it can get them.
    pub fn inherit(&mut self, row: usize, mut course: Course) {
        let (goal, radius) = (self.walk(row).goal, self.profile(row).def.radius);
        if course.serves(self.body(row).position, goal) && self.walls(row).is_clear(course.goal(), goal, radius) {
            course.retarget(goal);
            self.locomotion.courses[row] = course;
        }
    }

    /// Leaves the agent this `share` of its velocity.
    pub fn slow_down(&mut self, row: usize, share: f32) {
        self.agents.update(row, |body| body.velocity *= share);
    }

    /// Stops the agent without braking.
    pub fn stop_dead(&mut self, row: usize) {
        self.agents.update(row, |body| body.velocity = Vec2::ZERO);
    }
}

impl Mover<'_> {
    #[inline(always)]
    pub fn walk(&self) -> &Walk {
        self.walk
    }

    #[inline]
    pub fn aim(&self, terrain: &Terrain) -> Aim {
        Aim::new(self.profile, self.walk, self.course, terrain)
    }

    /// Sets the agent off toward `goal`, to be at rest `run_out` past it.
    pub fn walk_to(&mut self, goal: Vec2, pace: f32, run_out: f32) {
        if !self.profile.def.flying {
            self.course.start(goal);
        }
        let way = length(goal - self.body.position);
        *self.walk = Walk { goal, pace, run_out, way, strain: 0, is_walking: true, is_cruising: false, ..*self.walk };
        self.walk.pause = Pause::None;
        self.walk.holds_velocity = false;
        self.walk.note_progress(self.tick);
        *self.wake = Wake::Awake;
    }

    /// [`walk_to`](Self::walk_to) for a goal that moves. It keeps its route while that is still good, and any pause.
    #[inline]
    pub fn follow(&mut self, goal: Vec2, pace: f32, run_out: f32) {
        if !self.walk.is_walking {
            return self.walk_to(goal, pace, run_out);
        }
        if self.walk.pause == Pause::Diverted {
            self.walk.goal = goal;
            return;
        }
        // Progress is the walker's own doing, wherever the goal goes.
        let distance = length(goal - self.body.position);
        let shift = distance - length(self.walk.goal - self.body.position);
        self.walk.way = max(self.walk.way + shift, 0.0);
        self.walk.best_way = max(self.walk.best_way + shift, 0.0);
        self.walk.goal = goal;
        self.walk.pace = pace;
        self.walk.run_out = run_out;
        if !self.profile.def.flying {
            self.course.retarget(goal);
        }
        if self.walk.holds_velocity && self.body.activity == Activity::InRank {
            // A rank shows every lag, so its members hold only the velocity that they want.
            let speed = self.walk.speed(self.profile);
            let error = self.body.velocity * distance - (goal - self.body.position) * speed;
            if length(error) > RANK_TOLERANCE * speed * distance {
                self.choose_anew();
            }
        }
    }

    /// Makes a walker choose its velocity in the next step, whether or not that is its turn.
    #[inline]
    fn choose_anew(&mut self) {
        self.walk.holds_velocity = false;
        *self.wake = self.wake.without_coasting();
    }

    /// Ends the walk. The agent brakes, and its goal stays.
    pub fn halt(&mut self) {
        self.course.stop();
        self.choose_anew();
        *self.walk = Walk {
            pace: 1.0,
            run_out: 0.0,
            lean: 0,
            strain: 0,
            presses: 0,
            is_walking: false,
            is_cruising: false,
            pause: Pause::None,
            ..*self.walk
        };
    }

    /// Makes a walker stand until it [goes on](Self::go_on).
    pub fn wait(&mut self) {
        self.go_on();
        self.walk.pause = Pause::Waiting;
        self.walk.lean = 0;
        self.choose_anew();
    }

    /// The same for a vehicle on the ground that gives way to another.
    pub fn give_way(&mut self) {
        self.wait();
        self.walk.pause = Pause::GivingWay;
    }

    /// Sends a walker on the ground to `place` until it [goes on](Self::go_on). Its goal stays.
    pub fn divert(&mut self, place: Vec2) {
        self.go_on();
        self.course.start(place);
        self.walk.pause = Pause::Diverted;
        // One that was to stop short of its goal must still go all the way there.
        self.walk.run_out = max(self.walk.run_out, 0.0);
        self.choose_anew();
    }

    /// Ends a pause. Unless that was to give way, progress counts from here.
    pub fn go_on(&mut self) {
        let Walk { goal, pace, run_out, pause, .. } = *self.walk;
        match pause {
            Pause::None => {}
            Pause::Diverted => self.walk_to(goal, pace, run_out),
            Pause::Waiting if self.profile.def.flying => self.walk_to(goal, pace, run_out),
            Pause::Waiting => {
                self.walk.pause = Pause::None;
                self.walk.is_cruising = false;
                self.walk.way = length(self.course.target() - self.body.position) + self.course.beyond();
                self.walk.note_progress(self.tick);
                self.course.look_again();
            }
            // Two who take turns at giving way must not pass for making progress.
            Pause::GivingWay => {
                self.walk.pause = Pause::None;
                self.walk.is_cruising = false;
                self.course.look_again();
            }
        }
    }

    pub fn set_pace(&mut self, pace: f32) {
        self.walk.pace = pace;
    }

    /// Scales its speed, whatever it is told afterwards. With 0 it keeps its walk, but stands.
    pub fn scale_speed(&mut self, scale: f32) {
        let was_rooted = self.walk.is_rooted();
        self.walk.speed_change = ((scale * 1000.0 + 0.5) as i16) - 1000;
        self.walk.holds_velocity = false;
        // Only standing is excused, or an aura that is renewed would keep a blocked walker from ever being stuck.
        if was_rooted || self.walk.is_rooted() {
            self.walk.note_progress(self.tick);
        }
        *self.wake = Wake::Awake;
    }

    /// Says where a standing agent belongs. It does not walk there.
    pub fn set_post(&mut self, post: Vec2) {
        self.walk.goal = post;
    }

    /// Makes where the agent stands its post.
    pub fn post_here(&mut self) {
        self.walk.goal = self.body.position;
    }

    /// Sets the direction that the agent turns to whenever it stands, or zero for none.
    #[inline]
    pub fn face(&mut self, direction: Vec2) {
        self.walk.rest_facing = direction;
        if *self.wake == Wake::Asleep {
            *self.wake = Wake::to_turn(self.body, self.profile);
        }
    }

    /// Asks for the next step to report the agent again, even if nothing moves it.
    pub fn keep_watching(&mut self) {
        *self.wake = Wake::Awake;
    }

    /// Makes the agent look for the next bend of its route from where it is now.
    pub fn look_again(&mut self) {
        self.course.look_again();
    }

    /// Makes a walker find its route anew when it is next placed, however short the jump.
    pub fn forget_route(&mut self) {
        self.course.stop();
    }

    /// Counts this tick as one of progress.
    pub fn restart_progress(&mut self) {
        self.walk.note_progress(self.tick);
    }

    /// Says to whom a chaser gives way.
    #[inline(always)]
    pub fn defer(&mut self, deference: Deference) {
        self.walk.deference = deference;
    }

    /// Counts progress that somebody else made on `tick` as the agent's own.
    pub fn share_progress(&mut self, tick: u32) {
        self.walk.progress_tick = tick;
    }

    /// Lets progress count from the way that is left now, however near the agent has been before.
    pub fn forgive_setback(&mut self) {
        self.walk.best_way = self.walk.way;
    }

    /// Notes that the agent presses on a pack, and gives how often it has since its last progress.
    pub fn press(&mut self) -> u32 {
        self.walk.presses = self.walk.presses.saturating_add(1);
        self.walk.presses.into()
    }
}
