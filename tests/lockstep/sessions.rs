//! Matches between a host and its guests, over connections of limited rate and some latency.

use std::collections::VecDeque;

use phalanx::*;

use crate::battle::{Dice, KINDS, new_world, with};
use crate::bytes::Parts;
use crate::damage::{for_cases, with_wrong_bytes};

const DELAY: u32 = 5;
const HOST: u32 = Session::HOST;

struct Peer {
    world: World,
    session: Session,
}

impl Peer {
    fn new() -> Self {
        Self { world: new_world(|def| def.network = true), session: Session::default() }
    }

    /// Whether a tick ran.
    fn try_step(&mut self) -> bool {
        self.session.close_turns(&mut self.world).unwrap();
        self.world.wait().unwrap();
        self.world.step().unwrap() == Step::Done
    }

    fn send(&mut self, command: Command) -> Address {
        self.session.send(&mut self.world, vec![command]).unwrap()
    }

    fn receive(&mut self, from: u32, message: &[u8]) -> Result<Received> {
        self.session.receive(&mut self.world, from, message)
    }

    /// The messages for a peer that fit into `room` bytes.
    fn take(&mut self, to: u32, mut room: usize) -> Vec<Vec<u8>> {
        let next = || self.session.take_message(to, room).inspect(|message| room -= message.len());
        std::iter::from_fn(next).collect()
    }

    fn users(&self) -> Vec<u64> {
        let users = self.world.agent_ids().map(|agent| self.world.agent(agent).unwrap().user);
        users.filter(|&user| user > 0).collect()
    }

    /// The message is refused with these words, and changes nothing.
    fn refuses(&mut self, from: u32, message: &[u8], words: &str) {
        let before = self.world.save(&[]).unwrap();
        let error = self.receive(from, message).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
        assert!(self.world.save(&[]).unwrap() == before);
    }
}

/// One direction of a connection. Each entry is the messages of one frame.
struct Wire(VecDeque<Vec<Vec<u8>>>);

impl Wire {
    fn new(latency: usize) -> Self {
        Self(vec![Vec::new(); latency].into())
    }

    fn carry(&mut self, messages: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        self.0.push_back(messages);
        self.0.pop_front().unwrap()
    }
}

struct Guest {
    peer: Peer,
    number: u32,
    down: Wire,
    up: Wire,
    /// What its connection takes in a frame.
    room: usize,
    /// The most ticks that it runs in a frame to catch up.
    extra_ticks: u32,
}

struct Match {
    host: Peer,
    guests: Vec<Guest>,
    /// The frames in which the host could not run its tick.
    stalls: u32,
}

fn spawn(user: u64, count: usize) -> Command {
    let positions = formation_lattice(&FormationDef::default(), count).unwrap();
    Command::Spawn { def: with(|def: &mut AgentDef| def.user = user), positions, users: Vec::new() }
}

impl Match {
    fn new(agents: usize) -> Self {
        let mut host = Peer::new();
        host.world.apply(&spawn(0, agents)).unwrap();
        host.session.host(&mut host.world, DELAY).unwrap();
        let mut started = Self { host, guests: Vec::new(), stalls: 0 };
        started.play(10);
        started
    }

    /// A match in which one guest has joined.
    fn of_two() -> Self {
        let mut game = Self::new(10);
        game.admit(0, usize::MAX);
        game.play(10);
        game
    }

    fn admit(&mut self, latency: usize, room: usize) -> &mut Guest {
        let number = self.host.session.admit(&self.host.world, b"gold").unwrap();
        let [down, up] = [latency; 2].map(Wire::new);
        self.guests.push(Guest { peer: Peer::new(), number, down, up, room, extra_ticks: 2 });
        self.guests.last_mut().unwrap()
    }

    fn resync(&mut self, guest: u32) {
        self.host.session.resync(&mut self.host.world, guest, b"gold").unwrap();
    }

    fn play(&mut self, frames: u32) {
        for _ in 0..frames {
            self.guests.iter_mut().for_each(|guest| guest.play_frame(&mut self.host));
            self.stalls += u32::from(!self.host.try_step());
        }
    }

    fn assert_in_step(&mut self) {
        assert_eq!(self.host.session.joining_guests(), [0; 0]);
        assert_eq!(self.host.session.take_desync(&self.host.world), None);
        for Guest { peer, number, .. } in &mut self.guests {
            let tick = peer.world.tick().min(self.host.world.tick());
            assert_eq!(peer.world.hash_at(tick).unwrap(), self.host.world.hash_at(tick).unwrap());
            assert_eq!(peer.session.take_desync(&peer.world), None);
            assert!(self.host.world.peers().any(|present| present == *number));
        }
    }
}

impl Guest {
    fn play_frame(&mut self, host: &mut Peer) {
        for message in self.down.carry(host.take(self.number, self.room)) {
            let received = self.peer.receive(HOST, &message).unwrap();
            if let Received::Restored { host_data, .. } = received {
                assert_eq!(host_data, b"gold");
            }
        }
        if self.peer.session.peer().is_some() {
            let behind = self.peer.session.ticks_behind(&self.peer.world);
            (0..=behind.min(self.extra_ticks)).for_each(|_| _ = self.peer.try_step());
        }
        for message in self.up.carry(self.peer.take(HOST, self.room)) {
            host.receive(self.number, &message).unwrap();
        }
    }
}

#[test]
fn nobody_waits_for_a_snapshot_that_travels_longer_than_hashes_are_kept() {
    let mut game = Match::new(2000);
    game.admit(1, usize::MAX);
    game.play(20);
    let raw = game.host.world.save(b"gold").unwrap().len();
    game.admit(2, 0);
    assert!(game.host.session.link(2).unwrap().queued_bytes < raw * 3 / 4);

    game.play(300);
    game.guests[0].peer.send(spawn(1, 1));
    game.guests[1].room = 1000;
    game.play(10);
    let link = game.guests[1].peer.session.link(HOST).unwrap();
    assert!((7000..=8000).contains(&link.received_bytes) && link.expected_bytes > 8000, "{link:?}");
    assert_eq!(Vec::from_iter(game.host.world.peers()), [HOST, 1]);

    while !game.guests[1].peer.session.is_joining() {
        game.play(1);
    }
    assert_eq!(game.guests[1].peer.send(spawn(2, 1)).tick, Session::FIRST_TICK);
    game.play(300);
    game.assert_in_step();
    assert_eq!((game.stalls, game.host.users()), (0, vec![1, 2]));
}

#[test]
fn a_guest_that_does_not_gain_on_the_match_joins_all_the_same() {
    let mut game = Match::new(10);
    game.admit(0, 0).extra_ticks = 0;
    game.play(30);
    game.guests[0].room = usize::MAX;
    game.play(120);
    game.assert_in_step();
    assert!((1..=30).contains(&game.stalls), "the host waited for {} frames", game.stalls);
}

#[test]
fn a_desync_is_reported_once_on_both_ends_and_a_resync_heals_it() {
    let mut game = Match::of_two();
    let guest = &mut game.guests[0].peer.world;
    assert_eq!(guest.begin_tick(), Ok(Step::Done));
    guest.apply(&Command::MixChecksum(1)).unwrap();
    let tick = guest.tick() + 1;
    game.play(300);
    for Peer { world, session } in [&mut game.host, &mut game.guests[0].peer] {
        assert_eq!(session.take_desync(world).map(|desync| (desync.peer, desync.tick)), Some((1, tick)));
        assert_eq!(session.take_desync(world), None);
    }
    game.resync(1);
    game.guests[0].room = 0;
    game.play(50);
    game.guests[0].room = usize::MAX;
    game.play(50);
    game.assert_in_step();
    assert_eq!(game.stalls, 0);
}

#[test]
fn each_packet_applies_once_and_in_order_whenever_resyncs_come() {
    for_cases(30, |case| {
        let mut dice = Dice::new(case);
        let mut game = Match::new(10);
        for _ in 0..2 {
            game.admit(dice.below(5), 200 + dice.below(1500));
        }
        let mut sent = Vec::new();
        for frame in 1..200 {
            let peer = &mut game.guests[0].peer;
            if peer.session.peer().is_some() && dice.below(3) == 0 {
                peer.send(spawn(frame, 1));
                sent.push(frame);
            }
            if dice.below(25) == 0 {
                game.resync(1 + dice.below(2) as u32);
            }
            game.play(1);
        }
        game.play(400);
        game.assert_in_step();
        assert_eq!(game.host.users(), sent);
    });
}

#[test]
fn a_match_that_is_saved_at_any_stage_of_a_join_plays_on() {
    let mut game = Match::new(10);
    game.admit(1, usize::MAX);
    for user in 1..12 {
        game.host.send(spawn(user, 1));
        let mut later = Peer::new();
        later.world.restore(&game.host.world.save(&[]).unwrap()).unwrap();
        later.session.host(&mut later.world, 1).unwrap();
        later.send(spawn(user + 1, 1));
        assert!((0..20).all(|_| later.try_step()), "saved {user} frames after the guest was admitted");
        assert_eq!(later.users(), Vec::from_iter(1..=user + 1));
        game.play(1);
    }
    game.assert_in_step();
}

#[test]
fn a_guest_is_dismissed_at_any_stage_of_its_join() {
    for frames in 0..12 {
        let mut game = Match::of_two();
        game.admit(1, usize::MAX);
        game.play(frames);
        game.guests.pop();
        game.play(20);
        game.host.session.dismiss(&mut game.host.world, 2).unwrap();
        let tick = game.host.world.tick();
        game.play(20);
        game.assert_in_step();
        assert!(game.host.world.tick() >= tick + 19);
    }
}

#[test]
fn a_packet_lists_the_kinds_of_its_commands_and_the_host_vets_them() {
    let mut world = new_world(|_| {});
    world.apply(&spawn(0, 20)).unwrap();
    let mut dice = Dice::new(0);
    let commands: Vec<_> = (0..KINDS).filter_map(|kind| dice.command(kind, &mut world)).collect();
    let packet = Packet::decode(&Packet::new(Address::default(), commands.clone()).encode().unwrap()).unwrap();
    assert_eq!(packet.command_kinds().len(), commands.len());
    for (kind, command) in packet.command_kinds().zip(commands) {
        let written = format!("{command:?}").replace("AddObstacleWith", "AddObstacle");
        assert_eq!(written.split([' ', '(']).next(), Some(&*format!("{kind:?}")));
    }

    for (command, name) in [(Command::SetMap(None), "SetMap"), (Command::AddPeer { peer: 9, tick: 99 }, "AddPeer")] {
        let Match { mut host, mut guests, .. } = Match::of_two();
        host.session.forbid(&[CommandKind::SetMap]);
        guests[0].peer.send(command);
        host.refuses(1, &guests[0].peer.take(HOST, usize::MAX)[0], name);
    }
}

#[test]
fn a_guest_speaks_only_for_itself_and_in_turn() {
    let mut game = Match::of_two();
    game.admit(0, usize::MAX);
    game.play(10);
    let Match { host, guests, .. } = &mut game;
    let guest = &mut guests[0].peer;
    guest.send(spawn(1, 1));
    guest.send(spawn(2, 1));
    guest.try_step();
    let [first, second, closing] = &guest.take(HOST, usize::MAX)[..] else { panic!("two packets and a closing") };
    host.refuses(2, first, "of peer 2");
    host.refuses(3, first, "no guest");
    host.refuses(1, second, "packet 0 of peer 1");
    host.refuses(1, closing, "with 2 packets");
    host.refuses(1, &first[..first.len() - 1], "cut short");
    host.refuses(1, b"hello", "not a Phalanx session message");

    host.session.admit(&host.world, &[]).unwrap();
    host.refuses(3, first, "before it had joined");
    let welcome = host.take(3, usize::MAX).remove(0);
    host.refuses(1, &welcome, "not for a guest to send");
    host.session.dismiss(&mut host.world, 3).unwrap();

    [first, second, closing].iter().for_each(|message| drop(host.receive(1, message).unwrap()));
    host.refuses(1, closing, "is due");
    game.play(10);
    game.assert_in_step();
}

#[test]
fn parts_must_follow_on_and_a_snapshot_must_keep_to_its_size() {
    let mut host = Match::new(10).host;
    host.session.admit(&host.world, &[]).unwrap();
    let welcome = host.session.clone().take_message(1, usize::MAX).unwrap();
    assert_eq!(host.session.take_message(1, limits::MIN_MESSAGE_BYTES - 1), None);
    let parts = Vec::from_iter(std::iter::from_fn(|| host.session.take_message(1, limits::MIN_MESSAGE_BYTES)));
    assert!(parts.iter().all(|part| part.len() <= limits::MIN_MESSAGE_BYTES));

    let mut guest = Peer::new();
    assert_eq!(guest.receive(HOST, &parts[1]), Ok(Received::Done), "it may be of an earlier match");
    guest.receive(HOST, &parts[0]).unwrap();
    guest.refuses(HOST, &parts[2], "does not continue");
    Peer { world: new_world(|_| {}), session: Session::default() }.refuses(HOST, &welcome, "network mode");

    // The epoch, the variant, the count of fields, the version, the peer and the delay take a byte each.
    let with_bytes = |range: std::ops::Range<usize>, bytes: &[u8]| {
        let mut parts = Parts::of(&welcome);
        parts.sections[0].1.splice(range, bytes.iter().copied());
        parts.sealed()
    };
    guest.refuses(HOST, &with_bytes(3..4, &[99]), "simulation version 99");
    guest.refuses(HOST, &with_bytes(4..5, &[0]), "no guest can have");
    guest.refuses(HOST, &with_bytes(6..8, &[100]), "does not unpack to 100 bytes");
    guest.refuses(HOST, &with_bytes(6..8, &[0xff, 0xff, 0xff, 0xff, 0x0f]), "limit");
    assert_eq!(guest.session.peer(), None);
    assert!(matches!(guest.receive(HOST, &welcome), Ok(Received::Restored { host_data, .. }) if host_data.is_empty()));
}

#[test]
fn no_guest_gets_a_snapshot_from_within_a_logic_frame() {
    let mut game = Match::of_two();
    let Peer { world, session } = &mut game.host;
    session.close_turns(world).unwrap();
    assert_eq!(world.begin_tick(), Ok(Step::Done));
    assert!(session.admit(world, &[]).unwrap_err().to_string().contains("logic frame"));
    assert!(session.resync(world, 1, &[]).unwrap_err().to_string().contains("logic frame"));
    assert_eq!(world.step(), Ok(Step::Done));
    game.play(10);
    game.assert_in_step();
}

#[test]
fn a_message_past_the_limit_is_refused_at_its_first_part() {
    let mut game = Match::of_two();
    let Match { host, guests, .. } = &mut game;
    guests[0].peer.send(spawn(1, 100));
    let first = guests[0].peer.session.clone().take_message(HOST, limits::MIN_MESSAGE_BYTES).unwrap();
    // The epoch, the variant, the count of fields and the offset take a byte each, and the size two.
    let mut parts = Parts::of(&first);
    parts.sections[0].1.splice(4..6, [0xff, 0xff, 0xff, 0x7f]);
    host.refuses(1, &parts.sealed(), &format!("the limit is {}", limits::MAX_GUEST_BYTES));
    game.play(10);
    game.assert_in_step();
}

#[test]
fn a_message_with_wrong_contents_is_refused_or_harmless() {
    let mut refusals = 0;
    for_cases(200, |case| {
        let mut dice = Dice::new(case);
        let mut game = Match::new(3);
        game.admit(0, usize::MAX);
        game.play(dice.below(4) as u32);
        let Match { host, guests, .. } = &mut game;
        let guest = &mut guests[0].peer;
        if guest.session.peer().is_some() {
            guest.send(spawn(1, 1));
            guest.try_step();
        }
        let room = [100, 10_000][dice.below(2)];
        let to_host = Vec::from_iter(std::iter::from_fn(|| guest.session.take_message(HOST, room)));
        let to_guest = Vec::from_iter(std::iter::from_fn(|| host.session.take_message(1, room)));
        for (peer, from, messages) in [(host, 1, to_host), (guest, HOST, to_guest)] {
            for message in messages {
                let before = peer.world.save(&[]).unwrap();
                if peer.receive(from, &with_wrong_bytes(&message, &mut dice)).is_err() {
                    assert!(peer.world.save(&[]).unwrap() == before);
                    refusals += 1;
                    peer.receive(from, &message).ok();
                }
            }
            (0..3).for_each(|_| _ = peer.try_step());
        }
    });
    assert!(refusals > 100, "only {refusals} messages were refused");
}
