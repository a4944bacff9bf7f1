//! When results appear, and what peers have in common.

use super::*;
use crate::ErrorKind;
use crate::base::limits::{FORMATION_RESULT_TICKS, MAX_FORMATION_REQUESTS};

fn job(agents: usize, max_ticks: u32) -> FormationJob {
    prepare(&FormationDef { max_ticks, ..FormationDef::default() }, army(&[(agents, 40.0)]), &mut OpenGround).unwrap()
}

/// Completes the step that makes `tick`, and gives the handles that became ready.
fn step(requests: &mut Requests, tick: u32) -> Vec<FormationHandle> {
    while let Some(handle) = requests.awaited(tick) {
        requests.wait(handle).unwrap();
    }
    let mut ready = Vec::new();
    requests.deliver(tick, |_| true, |handle| ready.push(handle));
    ready
}

fn poll(requests: &mut Requests, handle: FormationHandle) -> Result<bool, ErrorKind> {
    requests.poll(handle, |_| true).map_err(|error| error.kind())
}

#[test]
fn a_fast_and_a_stalled_peer_deliver_the_same_on_the_same_tick() {
    let (mut fast, mut slow) = (Requests::default(), Requests::default());
    slow.hold_worker(true);
    let handle = fast.submit(job(300, 2), 10).unwrap();
    assert_eq!(slow.submit(job(300, 2), 10), Ok(handle));
    fast.wait(handle).unwrap();
    for peer in [&mut fast, &mut slow] {
        assert_eq!((step(peer, 11), poll(peer, handle)), (vec![], Ok(false)));
        assert_eq!(peer.take(handle).unwrap_err().kind(), ErrorKind::WrongState);
    }
    assert_eq!((fast.awaited(12), slow.awaited(12)), (None, Some(handle)));
    assert_eq!(fast.digest(), slow.digest());
    slow.hold_worker(false);
    assert_eq!([step(&mut fast, 12), step(&mut slow, 12)], [[handle], [handle]]);
    assert_eq!(fast.take(handle).unwrap(), slow.take(handle).unwrap());
    assert_eq!(poll(&mut fast, handle), Err(ErrorKind::Stale));
}

#[test]
fn local_requests_and_taking_leave_peers_equal() {
    let (mut busy, mut idle) = (Requests::default(), Requests::default());
    let local = busy.submit(job(20, 0), 0).unwrap();
    let timed = busy.submit(job(5, 1), 0).unwrap();
    assert_eq!(idle.submit(job(5, 1), 0), Ok(timed));
    assert!(Requests::is_timed(timed) && !Requests::is_timed(local) && !Requests::is_timed(FormationHandle::NULL));
    busy.wait(local).unwrap();
    assert_eq!(poll(&mut busy, local), Ok(true));
    assert_eq!(step(&mut busy, 1), step(&mut idle, 1));
    busy.take(timed).unwrap();
    for expected in [true, false] {
        assert_eq!(busy.digest(), idle.digest());
        assert_eq!([busy.cancel(timed).is_ok(), idle.cancel(timed).is_ok()], [expected; 2]);
    }
    assert_eq!(busy.take(local).unwrap().agents.len(), 20);
}

#[test]
fn the_digest_covers_inputs_and_deadlines() {
    let digest = |job, tick| {
        let mut requests = Requests::default();
        requests.submit(job, tick).unwrap();
        requests.digest()
    };
    let digests = [Requests::default().digest(), digest(job(5, 2), 0), digest(job(6, 2), 0), digest(job(5, 2), 1)];
    assert!((0..4).all(|index| !digests[..index].contains(&digests[index])));
}

#[test]
fn the_dead_are_dropped_with_their_slots() {
    let mut requests = Requests::default();
    let whole = job(9, 1).solve(&|| Ok(())).unwrap();
    let [timed, local, empty] = [job(9, 1), job(9, 0), job(0, 1)].map(|job| requests.submit(job, 0).unwrap());
    requests.wait(local).unwrap();
    let is_alive = |agent| agent != whole.agents[0];
    requests.deliver(1, is_alive, drop);
    assert_eq!(requests.poll(local, is_alive), Ok(true));
    for handle in [timed, local] {
        let result = requests.take(handle).unwrap();
        assert_eq!((&*result.agents, &*result.goals), (&whole.agents[1..], &whole.goals[1..]));
    }
    assert!(requests.take(empty).unwrap().agents.is_empty());
}

#[test]
fn untaken_results_expire() {
    let mut requests = Requests::default();
    let handles = [1, 0].map(|max_ticks| requests.submit(job(4, max_ticks), 0).unwrap());
    requests.wait(handles[1]).unwrap();
    for (tick, expected) in
        [(1, Ok(true)), (FORMATION_RESULT_TICKS, Ok(true)), (FORMATION_RESULT_TICKS + 1, Err(ErrorKind::Stale))]
    {
        step(&mut requests, tick);
        assert_eq!(handles.map(|handle| poll(&mut requests, handle)), [expected; 2]);
    }
    assert_eq!(requests.memory(), 0);
}

#[test]
fn a_restore_keeps_timed_handles_and_drops_local_ones() {
    let mut original = Requests::default();
    let [ready, pending, local] = [1, 3, 0].map(|max_ticks| original.submit(job(30, max_ticks), 0).unwrap());
    step(&mut original, 1);
    let bytes = postcard::to_stdvec(&original.save()).unwrap();
    let (digest, mut other) = (original.digest(), Requests::default());
    let results = [&mut original, &mut other].map(|requests| {
        requests.admit(postcard::from_bytes(&bytes).unwrap(), 1).map(|saved| requests.restore(saved)).unwrap();
        assert_eq!((requests.digest(), poll(requests, local)), (digest, Err(ErrorKind::Stale)));
        assert_eq!([step(requests, 2), step(requests, 3)], [vec![], vec![pending]]);
        [ready, pending].map(|handle| requests.take(handle).unwrap())
    });
    assert_eq!(results[0], results[1]);
    assert_ne!(original.submit(job(1, 0), 3), Ok(local));
}

#[test]
fn damaged_bytes_are_refused_or_harmless() {
    let mut requests = Requests::default();
    for max_ticks in [1, 2] {
        requests.submit(job(3, max_ticks), 0).unwrap();
    }
    step(&mut requests, 1);
    let (bytes, mut refused) = (postcard::to_stdvec(&requests.save()).unwrap(), 0);
    for (place, value) in (0..bytes.len()).flat_map(|place| [0, 2, 0x7f, 0xff].map(|value| (place, value))) {
        let mut damaged = bytes.clone();
        damaged[place] = value;
        let Ok(saved) = postcard::from_bytes(&damaged) else { continue };
        let before = requests.digest();
        if let Err(error) = requests.admit(saved, 1).map(|saved| requests.restore(saved)) {
            assert_eq!((error.kind(), requests.digest()), (ErrorKind::BadData, before));
            refused += 1;
            continue;
        }
        for handle in step(&mut requests, 2) {
            requests.take(handle).unwrap().validate().unwrap();
        }
    }
    assert!(refused > 50);
}

#[test]
fn an_urgent_request_overtakes_and_cancelled_work_is_dropped() {
    let mut requests = Requests::default();
    let large = job(20_000, 0);
    // Minutes of work, were it done first or done at all.
    let locals: Vec<_> = (0..MAX_FORMATION_REQUESTS).map(|_| requests.submit(large.clone(), 0).unwrap()).collect();
    assert_eq!(requests.submit(large, 0).unwrap_err().kind(), ErrorKind::Limit);
    let urgent = requests.submit(job(10, 1), 0).unwrap();
    assert_eq!(step(&mut requests, 1), [urgent]);
    assert_eq!(poll(&mut requests, locals[locals.len() - 1]), Ok(false));
    requests.cancel(locals[0]).unwrap();
    assert_eq!(poll(&mut requests, locals[0]), Err(ErrorKind::Stale));
}
