//! Tells when the module that holds this library is being unloaded.
//!
//! Glibc holds the loader's lock while it runs a module's destructors. A new rayon thread needs that lock to register
//! its thread-local data, so a destructor that started a pool and then joined it would wait for ever.

use std::sync::atomic::{AtomicBool, Ordering};

static HAS_BEGUN: AtomicBool = AtomicBool::new(false);

/// Finalisers run in the reverse of the link order, so this runs before those of the code that links the library.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[used]
#[unsafe(link_section = ".fini_array")]
static FINALISER: extern "C" fn() = {
    extern "C" fn note_unloading() {
        HAS_BEGUN.store(true, Ordering::Relaxed);
    }
    note_unloading
};

pub fn has_begun() -> bool {
    // A linker takes from a static library only what is referred to.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    std::hint::black_box(&FINALISER);
    HAS_BEGUN.load(Ordering::Relaxed)
}
