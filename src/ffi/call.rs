//! What surrounds every call: the floating-point mode, the world's lock, and the net for panics.

use std::any::{Any, type_name};
use std::cell::{Cell, UnsafeCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use super::attitudes::Solver;
use super::input::check_address;
use super::log::Log;
use super::packets::capture;
use super::result::{
    Fault, PHX_ERROR_BUSY, PHX_ERROR_PANIC, PHX_ERROR_WRONG_STATE, PHX_OK, PHX_STALLED, PhxResult, Result,
};
use crate::exec::FloatMode;
use crate::{Applied, Command, Packet, Stall, Step, World};

/// One simulation. Worlds share nothing, so different threads may use different worlds at once.
pub struct PhxWorld {
    /// Whoever sets it may use `state`.
    busy: AtomicBool,
    state: UnsafeCell<State>,
}

struct State {
    world: World,
    local: Local,
    /// The panic that left the world half changed.
    poison: Option<Fault>,
}

/// What the C API keeps beside a world. None of it is simulated.
pub(super) struct Local {
    pub log: Log,
    pub solver: Solver,
    /// What the latest step waited for.
    pub stall: Option<Stall>,
    /// Takes the changes while it is open.
    pub packet: Option<Packet>,
}

/// The only access to a world, for the length of one call.
pub(super) struct Call<'a> {
    pub world: &'a mut World,
    pub local: &'a mut Local,
    pub host: &'a Host,
}

impl Call<'_> {
    /// Every change that the host asks for passes through here.
    pub fn submit(&mut self, command: Command) -> Result<Applied> {
        match &mut self.local.packet {
            Some(packet) if !command.is_local() => capture(packet, command),
            _ => Ok(self.world.apply(&command)?),
        }
    }

    /// Begins a tick or steps it, and remembers a stall.
    pub fn advance(&mut self, advance: fn(&mut World) -> crate::Result<Step>) -> Result {
        // Game rules would go into it, and so never run on this tick.
        self.refuse_open_packet()?;
        self.local.stall = match advance(self.world)? {
            Step::Done => None,
            Step::Stalled(stall) => Some(stall),
        };
        Ok(if self.local.stall.is_some() { PHX_STALLED } else { PHX_OK })
    }

    pub fn refuse_open_packet(&self) -> Result<()> {
        let open = |_| Err(Fault::new(PHX_ERROR_WRONG_STATE, "a packet is open; end or cancel it first"));
        self.local.packet.as_ref().map_or(Ok(()), open)
    }
}

/// Holds the default floating-point mode for a call, and remembers the host's.
pub(super) struct Host(Cell<Option<FloatMode>>);

impl Host {
    /// Runs code of the host in its own floating-point mode.
    pub fn run<T>(&self, callback: impl FnOnce() -> T) -> T {
        drop(self.0.take());
        let answer = callback();
        self.0.set(Some(FloatMode::enter()));
        answer
    }
}

impl PhxWorld {
    pub(super) fn create(world: World) -> *mut Self {
        let local = Local { log: Log::new(), solver: Solver::default(), stall: None, packet: None };
        let state = UnsafeCell::new(State { world, local, poison: None });
        Box::into_raw(Box::new(Self { busy: AtomicBool::new(false), state }))
    }

    /// # Safety
    /// `world` keeps the contract, and is not used after this succeeds.
    pub(super) unsafe fn destroy(world: *mut Self) -> Result {
        // SAFETY: `create` boxed it, and with the lock taken no call is inside it.
        unsafe {
            Self::lock(world)?;
            drop(Box::from_raw(world));
        }
        Ok(PHX_OK)
    }

    /// # Safety
    /// `world` keeps the contract for `'a`.
    unsafe fn lock<'a>(world: *const Self) -> Result<&'a Self> {
        check_address("world", world)?;
        // SAFETY: it is neither null nor misaligned, and both of its fields may change behind a shared reference.
        let world = unsafe { &*world };
        if world.busy.swap(true, Ordering::Acquire) {
            let message = "world is in another call; one thread at a time may use it, and never from its own callback";
            return Err(Fault::new(PHX_ERROR_BUSY, message));
        }
        Ok(world)
    }
}

impl State {
    fn serve(&mut self, host: &Host, body: impl FnOnce(&mut Call<'_>) -> Result) -> Result {
        if let Some(Fault { message, .. }) = &self.poison {
            return Err(Fault::new(PHX_ERROR_PANIC, format!("world can only be destroyed, after an {message}")));
        }
        let mut call = Call { world: &mut self.world, local: &mut self.local, host };
        let outcome = catch(|| body(&mut call)).inspect_err(|panic| {
            self.local.log.error(&panic.message);
            self.poison = Some(panic.clone());
        });
        self.local.log.deliver(host);
        outcome?
    }
}

fn catch<T>(body: impl FnOnce() -> T) -> Result<T> {
    // Whatever a panic leaves half done is never used again, only dropped.
    catch_unwind(AssertUnwindSafe(body))
        .map_err(|panic| Fault::new(PHX_ERROR_PANIC, format!("internal error: {}", describe(&*panic))))
}

fn describe(panic: &(dyn Any + Send)) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("a panic without a message")
}

/// `path` is the type name of a closure written in the export, which spares each export from repeating its name.
fn enter(path: &str, body: impl FnOnce(&Host) -> Result) -> PhxResult {
    let host = Host(Cell::new(Some(FloatMode::enter())));
    catch(|| body(&host))
        .flatten()
        .unwrap_or_else(|fault| fault.report(path.split("::").find(|part| part.starts_with("phx_")).unwrap_or(path)))
}

/// Runs the body of an export that needs no world.
pub(super) fn guarded<F: FnOnce() -> Result>(body: F) -> PhxResult {
    enter(type_name::<F>(), |_| body())
}

/// Runs the body of an export on a world.
///
/// # Safety
/// `world` keeps the contract.
pub(super) unsafe fn with_world<F: FnOnce(&mut Call<'_>) -> Result>(world: *mut PhxWorld, body: F) -> PhxResult {
    // SAFETY: passed on from the caller.
    unsafe { enter_world(type_name::<F>(), world, body) }
}

/// Runs an export that only builds a command.
///
/// # Safety
/// `world` keeps the contract.
pub(super) unsafe fn command<F: FnOnce() -> Result<Command>>(world: *mut PhxWorld, build: F) -> PhxResult {
    // SAFETY: passed on from the caller.
    unsafe { enter_world(type_name::<F>(), world, |call| call.submit(build()?).map(|_| PHX_OK)) }
}

unsafe fn enter_world(path: &str, world: *mut PhxWorld, body: impl FnOnce(&mut Call<'_>) -> Result) -> PhxResult {
    enter(path, |host| {
        // SAFETY: the caller keeps the contract, and nobody can destroy the world while it is locked.
        let world = unsafe { PhxWorld::lock(world) }?;
        // SAFETY: the lock makes this the only reference.
        let outcome = unsafe { &mut *world.state.get() }.serve(host, body);
        world.busy.store(false, Ordering::Release);
        outcome
    })
}

#[cfg(test)]
mod tests {
    use std::ffi::{CStr, c_char, c_void};

    use super::*;
    use crate::WorldDef;
    use crate::ffi::log::{PHX_LOG_ERROR, PhxLogLevel, phx_world_set_log_callback};
    use crate::ffi::result::last_error;
    use crate::ffi::world::{phx_world_destroy, phx_world_step};

    type Lines = Vec<(PhxLogLevel, String)>;

    unsafe extern "C" fn collect(lines: *mut c_void, level: PhxLogLevel, message: *const c_char) {
        // SAFETY: the test passes its own list, and the library a string.
        unsafe { (*lines.cast::<Lines>()).push((level, CStr::from_ptr(message).to_string_lossy().into())) }
    }

    // No input is known to cause a panic, so the C programs cannot test this.
    #[test]
    fn a_panic_poisons_its_own_world_which_can_still_be_destroyed() {
        let [world, other] = [(); 2].map(|()| PhxWorld::create(World::new(&WorldDef::default()).unwrap()));
        let mut lines = Lines::new();
        // SAFETY: both worlds and the list live until the end.
        unsafe {
            assert_eq!(phx_world_set_log_callback(world, Some(collect), (&raw mut lines).cast()), PHX_OK);
            assert_eq!(with_world(world, |_| panic!("a broken promise")), PHX_ERROR_PANIC);
            assert_eq!(phx_world_step(world), PHX_ERROR_PANIC);
            assert_eq!(
                last_error(),
                "phx_world_step: world can only be destroyed, after an internal error: a broken promise"
            );
            assert_eq!(phx_world_step(other), PHX_OK);
            assert_eq!([phx_world_destroy(world), phx_world_destroy(other)], [PHX_OK; 2]);
        }
        assert_eq!(lines, [(PHX_LOG_ERROR, "internal error: a broken promise".into())]);
    }

    #[test]
    fn a_panic_outside_a_world_becomes_a_code() {
        let count = std::hint::black_box(7);
        assert_eq!(guarded(|| panic!("{count} too many")), PHX_ERROR_PANIC);
        assert!(last_error().ends_with("internal error: 7 too many"));
    }
}
