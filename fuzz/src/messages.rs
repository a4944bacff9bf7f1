//! The target for the messages of a session. An input is a number and a message, which takes the place of the message
//! with that number in a short match of a host and two guests.

use phalanx::{Command, Session, World};

use crate::exercise::{exercise, restored, step};
use crate::stored::SNAPSHOTS;
use crate::{Dice, sections};

const FRAMES: u32 = 9;
const INPUT_DELAY: u32 = 1;
/// The room for one message to or from each guest. The second gets its snapshot in parts.
const ROOM: [usize; 2] = [1 << 20, 3000];

struct Peer {
    session: Session,
    world: World,
}

/// Carries the messages, and keeps each as it was sent.
#[derive(Default)]
struct Wire<'a> {
    sent: Vec<Vec<u8>>,
    forgery: Option<(usize, &'a [u8])>,
    has_failed: bool,
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut wire = Wire::default();
    play_match(&mut wire);
    assert!(!wire.has_failed);
    wire.sent.iter().zip(0..=u8::MAX).map(|(message, number)| [&[number], &message[..]].concat()).collect()
}

pub fn mutate(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    let (&number, message) = input.split_first().unwrap_or((&0, &[]));
    match dice.below(4) {
        0 => [&[dice.below(96) as u8], message].concat(),
        _ => [vec![number], sections::mutate(message, dice)].concat(),
    }
}

pub fn play(input: &[u8]) -> bool {
    let Some((&number, message)) = input.split_first() else { return false };
    let mut wire = Wire { forgery: Some((number.into(), message)), ..Wire::default() };
    let (mut host, guests) = play_match(&mut wire);

    // Whatever its guests have said, a host can go on without them.
    for guest in 1..=guests.len() as u32 {
        host.session.dismiss(&mut host.world, guest).unwrap();
    }
    let tick = host.world.tick();
    host.session.close_turns(&mut host.world).unwrap();
    step(&mut host.world, 1);
    assert_eq!(host.world.tick(), tick + 1, "the host is stalled");
    guests.into_iter().for_each(|mut guest| exercise(&mut guest.world, true));
    !wire.has_failed
}

fn play_match(wire: &mut Wire) -> (Peer, [Peer; 2]) {
    let [mut host, first, second] =
        [(); 3].map(|()| Peer { session: Session::default(), world: restored(&SNAPSHOTS[6], true) });
    let mut guests = [first, second];
    host.session.host(&mut host.world, INPUT_DELAY).unwrap();
    for _ in &guests {
        host.session.admit(&host.world, b"host").unwrap();
    }
    for frame in 0..FRAMES {
        if frame == FRAMES / 2 {
            host.session.resync(&mut host.world, 1, b"again").unwrap();
        }
        host.play_frame(frame).expect("a guest has broken the host");
        for ((guest, number), room) in guests.iter_mut().zip(1..).zip(ROOM) {
            wire.carry([&mut host, guest], [Session::HOST, number], room);
            // A guest that was told nonsense may fail.
            wire.has_failed |= guest.play_frame(frame).is_err();
            wire.carry([guest, &mut host], [number, Session::HOST], room);
        }
    }
    (host, guests)
}

impl Peer {
    fn play_frame(&mut self, frame: u32) -> phalanx::Result<()> {
        if frame % 3 == 1 {
            let hold = Command::Hold { agents: self.world.agent_ids().take(2).collect() };
            self.session.send(&mut self.world, vec![hold])?;
        }
        self.session.close_turns(&mut self.world)?;
        let behind = self.session.ticks_behind(&self.world);
        step(&mut self.world, 1 + behind.min(2));
        self.session.take_desync(&self.world);
        Ok(())
    }
}

impl Wire<'_> {
    fn carry(&mut self, [sender, receiver]: [&mut Peer; 2], [from, to]: [u32; 2], room: usize) {
        while let Some(message) = sender.session.take_message(to, room) {
            let forged = self.forgery.filter(|&(number, _)| number == self.sent.len()).map(|(_, bytes)| bytes);
            let before = forged.map(|_| receiver.world.hash());
            if receiver.session.receive(&mut receiver.world, from, forged.unwrap_or(&message)).is_err() {
                assert!(before.is_none_or(|hash| hash == receiver.world.hash()), "a refusal changed the world");
                self.has_failed = true;
            }
            self.sent.push(message);
        }
    }
}
