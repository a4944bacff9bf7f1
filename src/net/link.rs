//! The messages between two peers. Large ones are cut into parts as the connection has room, and put together again.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use super::message::{Header, Message};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::MIN_MESSAGE_BYTES;
use crate::base::memory::out_of_memory;
use crate::serial::damaged;

/// The most that a part takes beyond its body: 22 bytes of container, and 13 of epoch and header.
const PART_OVERHEAD: usize = 35;
const _: () = assert!(PART_OVERHEAD < MIN_MESSAGE_BYTES);

/// What is under way between two peers, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkState {
    /// What waits to be taken and sent.
    pub queued_bytes: usize,
    /// What has arrived of a message that comes in parts, such as a snapshot.
    pub received_bytes: usize,
    /// The whole size of that message, or 0 if there is none.
    pub expected_bytes: usize,
}

#[derive(Clone, Default)]
pub struct Link {
    /// A host's links share the messages that go to all guests.
    outbox: VecDeque<Arc<Vec<u8>>>,
    /// How much of the first of them has gone out in parts.
    sent_bytes: usize,
    queued_bytes: usize,
    /// The parts so far of a message of `expected_bytes`.
    incoming: Vec<u8>,
    expected_bytes: usize,
}

impl Link {
    pub fn state(&self) -> LinkState {
        let Self { queued_bytes, expected_bytes, .. } = *self;
        LinkState { queued_bytes, received_bytes: self.incoming.len(), expected_bytes }
    }

    pub fn push(&mut self, message: Arc<Vec<u8>>) {
        self.queued_bytes += message.len();
        self.outbox.push_back(message);
    }

    /// Drops all that has yet to go out, even the rest of a message.
    pub fn clear_outbox(&mut self) {
        self.outbox.clear();
        self.sent_bytes = 0;
        self.queued_bytes = 0;
    }

    /// The next message or part, of up to `room` bytes, which is at least [`MIN_MESSAGE_BYTES`].
    pub fn take(&mut self, room: usize) -> Option<Vec<u8>> {
        let whole = self.outbox.front()?;
        if self.sent_bytes == 0 && whole.len() <= room {
            self.queued_bytes -= whole.len();
            return self.outbox.pop_front().map(Arc::unwrap_or_clone);
        }

        let rest = &whole[self.sent_bytes..];
        let body = &rest[..rest.len().min(room - PART_OVERHEAD)];
        let header = Header::Part { offset: self.sent_bytes as u32, size: whole.len() as u32 };
        let part = Message { body, ..Message::new(header) }.encode();

        self.queued_bytes -= body.len();
        self.sent_bytes += body.len();
        if self.sent_bytes == whole.len() {
            self.outbox.pop_front();
            self.sent_bytes = 0;
        }
        Some(part)
    }

    /// Whether `message` is a later part of one whose first part never came here.
    pub fn is_stray(&self, message: &Message<'_>) -> bool {
        self.expected_bytes == 0 && matches!(message.header, Header::Part { offset: 1.., .. })
    }

    /// Gives the whole message that `bytes` are or complete. One that comes in parts may have up to `limit` bytes.
    ///
    /// A new message ends any that was incomplete, since the sender has cleared its outbox.
    pub fn assemble<'a>(&mut self, bytes: &'a [u8], limit: usize) -> Result<Option<Cow<'a, [u8]>>> {
        let message = Message::decode(bytes)?;
        let Header::Part { offset, size } = message.header else {
            self.take_incoming();
            return Ok(Some(Cow::Borrowed(bytes)));
        };
        self.check_part(offset as usize, message.body.len(), size as usize, limit)?;
        self.incoming.try_reserve(message.body.len()).map_err(|_| out_of_memory("the parts of a message"))?;
        if offset == 0 {
            self.incoming.clear();
        }
        self.expected_bytes = size as usize;
        self.incoming.extend_from_slice(message.body);
        let is_whole = self.incoming.len() == self.expected_bytes;
        Ok(is_whole.then(|| Cow::Owned(self.take_incoming())))
    }

    fn check_part(&self, offset: usize, length: usize, size: usize, limit: usize) -> Result<()> {
        if size > limit {
            return Err(Error::new(ErrorKind::Limit, format!("a message has {size} bytes, but the limit is {limit}")));
        }
        let follows_on = offset == 0 || (offset == self.incoming.len() && size == self.expected_bytes);
        if !follows_on || length > size - offset {
            let part = format!("a part of {length} bytes at byte {offset} of {size}");
            return Err(damaged(format!("{part} does not continue the {} bytes that came", self.incoming.len())));
        }
        Ok(())
    }

    fn take_incoming(&mut self) -> Vec<u8> {
        self.expected_bytes = 0;
        std::mem::take(&mut self.incoming)
    }
}
