//! Where the time of a step went.

use std::ffi::{c_char, c_void};

use super::call::{PhxWorld, with_world};
use super::output::{Array, Out};
use super::result::{PHX_OK, PhxResult};
use crate::{PassObserver, PassTime};

/// The time of one pass of a step.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PhxPassTime {
    /// What the pass does, such as "avoid", in ASCII with a final zero. The set of passes may change between releases.
    pub name: [c_char; 24],
    /// Wall-clock time from its start to its end, however many threads shared it.
    pub nanoseconds: u64,
}

/// Gets the name of each pass as it begins, which ends the one before, and null when the last pass of a step has
/// ended. The text is valid until the callback returns. It is entered in the default floating-point mode.
pub type PhxPassCallback = Option<unsafe extern "C" fn(user: *mut c_void, name: *const c_char)>;

impl From<&PassTime> for PhxPassTime {
    fn from(pass: &PassTime) -> Self {
        Self { name: c_name(pass.name), nanoseconds: pass.time.as_nanos() as u64 }
    }
}

fn c_name(name: &str) -> [c_char; 24] {
    let mut letters = [0; 24];
    letters[..23].iter_mut().zip(name.bytes()).for_each(|(letter, byte)| *letter = byte as _);
    letters
}

fn adapt(callback: PhxPassCallback, user: *mut c_void) -> Option<PassObserver> {
    let callback = callback?;
    // It is only handed back to the host, on whichever thread the host steps from.
    let user = user.expose_provenance();
    Some(Box::new(move |pass| {
        let name = pass.map(c_name);
        let name = name.as_ref().map_or(std::ptr::null(), |name| name.as_ptr());
        // SAFETY: the host gave this function for this user pointer, and the name ends in a zero.
        unsafe { callback(std::ptr::with_exposed_provenance_mut(user), name) }
    }))
}

/// Gives the passes that the latest phx_world_step ran, in their order; at most 32, and none if it stalled. The times
/// differ between peers, so game rules must not depend on them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_world_pass_times(
    world: *mut PhxWorld,
    times: *mut PhxPassTime,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let (times, count) = (Array::strided("times", times, stride, capacity)?, Out::new("count", count)?);
            times.deliver(call.world.pass_times().iter().map(PhxPassTime::from), count)
        })
    }
}

/// Tells `callback` of each pass while phx_world_step runs, for a profiler's scopes. Null, as at first, tells nobody.
/// `user` may be null, and is kept until the callback is replaced or the world is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_world_set_pass_callback(
    world: *mut PhxWorld,
    callback: PhxPassCallback,
    user: *mut c_void,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            call.world.set_pass_observer(adapt(callback, user));
            Ok(PHX_OK)
        })
    }
}
