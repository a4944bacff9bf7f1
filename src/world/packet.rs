//! Commands on their way to other peers.

use super::Command;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::MAX_PACKET_COMMANDS;
use crate::lockstep::{Address, check_peer};
use crate::serial::{Format, Reader, Tag, Writer, codec, damaged, require};

const BODY: Tag = b"CMDS";

/// Commands of one peer for one tick. Every peer, the sender too, gives its bytes to [`World::submit`].
///
/// [`World::submit`]: crate::World::submit
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Packet {
    /// When it applies.
    pub address: Address,
    /// They apply in this order. One that is rejected does not stop the others.
    pub commands: Vec<Command>,
}

impl Packet {
    /// A packet that applies at `address`.
    pub fn new(address: Address, commands: Vec<Command>) -> Self {
        Self { address, commands }
    }

    /// Its bytes. The commands are checked when they apply, against the world as it is then.
    pub fn encode(&self) -> Result<Vec<u8>> {
        check_peer(self.address.peer)?;
        check_commands(&self.commands)?;
        let mut writer = Writer::new(Format::PACKET, 64);
        writer.section(BODY, |bytes| {
            codec::encode(&self.address, bytes);
            self.commands.iter().try_for_each(|command| codec::try_encode(command, bytes))
        });
        writer.finish()
    }

    /// Reads what [`encode`](Self::encode) gave, in this release or an earlier one.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Self::read(Reader::new(Format::PACKET, bytes)?).map_err(|cause| Format::PACKET.blame(cause))
    }

    fn read(mut reader: Reader<'_>) -> Result<Self> {
        let (tag, mut body) = reader.next().ok_or_else(|| damaged("it is cut short"))??;
        require(tag == BODY && reader.next().is_none(), "it holds something other than commands")?;
        let mut packet = Self::new(codec::take(&mut body)?, Vec::new());
        while !body.is_empty() && packet.commands.len() <= MAX_PACKET_COMMANDS {
            packet.commands.push(codec::take(&mut body)?);
        }
        check_commands(&packet.commands).map(|()| packet)
    }
}

fn check_commands(commands: &[Command]) -> Result<()> {
    if commands.len() > MAX_PACKET_COMMANDS {
        let message = format!("{} commands pass the limit of {MAX_PACKET_COMMANDS} in a packet", commands.len());
        return Err(Error::new(ErrorKind::Limit, message));
    }
    match commands.iter().position(Command::is_local) {
        Some(place) => Err(Error::invalid(format!(
            "command {place} is about a formation with max_ticks 0, which stays on one peer; send its result as a move"
        ))),
        None => Ok(()),
    }
}
