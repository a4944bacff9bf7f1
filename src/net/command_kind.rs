//! What a packet asks for, so that a host can vet it.

use crate::world::{Command, Packet};

macro_rules! command_kinds {
    ($($name:ident $(| $sibling:ident)*,)*) => {
        /// What a [`Command`] does, without its arguments. A variant that only adds arguments to another has its kind.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum CommandKind {
            $(#[doc = concat!("[`Command::", stringify!($name), "`].")] $name,)*
        }

        impl CommandKind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }

        impl Command {
            /// What it does.
            pub fn kind(&self) -> CommandKind {
                match self {
                    $(Self::$name { .. } $(| Self::$sibling { .. })* => CommandKind::$name,)*
                }
            }
        }
    };
}

// Each also needs its constant in `src/ffi/command_kinds.rs`.
command_kinds! {
    Spawn,
    Remove,
    Kill,
    Change,
    Move,
    Stop,
    Hold,
    Teleport,
    Displace,
    Drive,
    SetMap,
    PatchCells,
    AddObstacle | AddObstacleWith,
    RemoveObstacle,
    SetTeamAttitude,
    SetAttitudeSolver,
    RequestFormation,
    CancelFormation,
    SetGrudge,
    SetAgentSolvers,
    RegisterSources,
    Report,
    Chase,
    Patrol,
    MixChecksum,
    AddPeer,
    RemovePeer,
    PrepareRoutes,
    Hit,
    HitArea,
    SetDamageTable,
    SetFog,
    ShareVision,
    Reveal,
    Guard,
    FormSquad,
    DisbandSquads,
    MarchSquads,
    HaltSquads,
    ReshapeSquad,
    JoinSquad,
    LeaveSquad,
    SplitSquad,
    MergeSquads,
    AttackWithSquads,
}

impl Packet {
    /// The kind of each of its commands, in their order.
    pub fn command_kinds(&self) -> impl ExactSizeIterator<Item = CommandKind> + '_ {
        self.commands.iter().map(Command::kind)
    }
}
