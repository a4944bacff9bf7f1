//! A count in a stored file is checked against the bytes present before any memory is spent on it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use phalanx::{Packet, Replay, World};
use phalanx_fuzz::sections::{HEADER, join, split};
use phalanx_fuzz::{PACKET, REPLAY, SNAPSHOT, serial, varint};

/// Within every limit, so that only the missing bytes can refuse it, and far beyond all of them.
const COUNTS: [u32; 2] = [1_900_000, u32::MAX];
/// Less than one byte for each item of the smaller count.
const MOST_BYTES: usize = 3 << 19;

thread_local! {
    static LARGEST: Cell<usize> = const { Cell::new(0) };
}

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST.set(LARGEST.get().max(layout.size()));
        // SAFETY: passed on from the caller.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: passed on from the caller.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Puts each count, in both of its encodings, at each of the first `depth` bytes of each section.
fn inflate(file: &[u8], depth: usize, mut load: impl FnMut(&[u8])) {
    let sections = split(file);
    let patches: Vec<_> =
        COUNTS.iter().flat_map(|&count| [(varint(count), 1), (count.to_le_bytes().into(), 4)]).collect();
    for (index, (tag, payload)) in sections.iter().enumerate() {
        for at in 0..payload.len().min(depth) {
            for (patch, replaced) in &patches {
                let mut sections = sections.clone();
                sections[index].1.splice(at..payload.len().min(at + replaced), patch.iter().copied());
                let inflated = join(&file[..HEADER], &sections);
                LARGEST.set(0);
                load(&inflated);
                let (largest, tag) = (LARGEST.get(), tag.escape_ascii());
                assert!(largest < MOST_BYTES, "{patch:x?} at byte {at} of {tag} took {largest} bytes");
            }
        }
    }
}

#[test]
fn in_a_snapshot() {
    let mut world = World::new(&serial()).unwrap();
    let seeds = (SNAPSHOT.seeds)();
    // The armed battle and the siege, each with a packet that waits.
    for seed in [&seeds[2], &seeds[5]] {
        inflate(seed, usize::MAX, |bytes| drop(world.restore(bytes)));
    }
}

#[test]
fn in_a_packet() {
    (PACKET.seeds)().iter().for_each(|packet| inflate(packet, 300, |bytes| drop(Packet::decode(bytes))));
}

#[test]
fn in_a_replay() {
    inflate(&(REPLAY.seeds)()[2], 4, |bytes| {
        drop(Replay::open(bytes, &serial()).and_then(|mut replay| replay.seek(7)));
    });
}
