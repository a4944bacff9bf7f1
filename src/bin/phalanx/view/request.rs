//! What the page asks for, as JSON.

use phalanx::Vec2;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::failure::{Failure, Result};

pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|error| Failure::BadInput(format!("the request is not understood: {error}")))
}

pub fn refusal(message: &str) -> Failure {
    Failure::BadInput(message.to_owned())
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    /// Changes nothing.
    Status,
    /// The same, but the answer has the extent of the battle too.
    Survey,
    Play(bool),
    /// Seconds of game time in a second, or `None` for as many as the machine gives.
    Speed(Option<f32>),
    /// Pauses, and goes so many ticks on. A replay can go back.
    Step(i32),
    /// Pauses, and goes to this tick.
    Seek(u32),
    Example(String),
    Restart {
        keep_tuning: bool,
    },
    /// Leaves the battle where it is, and shows its recording.
    Review,
    /// Goes back from a replay to the battle.
    Resume,
    /// Shows the first or the second of two replays.
    Side(usize),
    ShowDifference,
    Select {
        pick: Pick,
        #[serde(default)]
        add: bool,
    },
    /// Keeps the selection under a digit.
    Remember(u8),
    Act(Act),
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Pick {
    Nobody,
    /// An agent, with the rest of its squad.
    At(Spot),
    /// An agent without its squad.
    Alone(Spot),
    /// An agent, with the rest of its group.
    Alike(Spot),
    /// Two opposite corners.
    Box([Vec2; 2]),
    Group(String),
    Team(u16),
    Remembered(u8),
}

/// Where the user clicked.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spot {
    pub at: Vec2,
    /// How far the click may miss, in cm.
    #[serde(default)]
    pub slack: f32,
}

/// What changes a battle. Each becomes commands of a scene.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Act {
    /// Attacks the hostile that stands there, or else moves.
    Go {
        spot: Spot,
        #[serde(default)]
        manner: Manner,
    },
    /// Draws up with the front rank from the left end to the right one.
    Line {
        ends: [Vec2; 2],
        #[serde(default)]
        manner: Manner,
    },
    Patrol {
        to: Vec2,
        #[serde(default)]
        queue: bool,
    },
    Stop,
    Hold,
    FormSquad,
    Disband,
    Remove,
    /// Removes the agent or the obstacle that is there.
    Erase(Spot),
    /// Changes a setting of the selection.
    Change {
        key: String,
        value: Typed,
    },
    /// The keys of any command of a scene, in TOML. It gets a new `name` like this one, if that is given.
    Command {
        text: String,
        name: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manner {
    pub queue: bool,
    pub attack: bool,
}

/// A setting's value, as the user typed its parts.
#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum Typed {
    Text(String),
    List(Vec<Typed>),
    Group(std::collections::BTreeMap<String, Typed>),
}

/// Asks for one frame, as soon as there is something new to show.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// It comes back with the frame.
    pub serial: u32,
    /// The least and the greatest corner of the view.
    pub low: Vec2,
    pub high: Vec2,
    /// Whose fog is shown.
    pub fog: Option<u16>,
    pub overlays: Vec<Overlay>,
    /// Whether the settings of the inspected agent are wanted.
    pub settings: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Overlay {
    Routes,
    Fields,
    Slots,
    Sight,
    Targets,
}

impl Look {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let look: Self = parse(bytes)?;
        let size = look.high - look.low;
        if size.is_finite() && size.min_element() > 0.0 {
            return Ok(look);
        }
        Err(Failure::BadInput(format!("the view is from {} to {}, but must have an area", look.low, look.high)))
    }
}
