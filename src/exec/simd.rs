//! The choice of instruction set.

use fearless_simd::{Level, Simd};
use once_cell::sync::Lazy;

use crate::base::error::{Error, Result};

static BEST: Lazy<Level> = Lazy::new(Level::new);

/// An instruction set for the crowd kernels. All of them give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SimdLevel {
    /// The best that this CPU has.
    #[default]
    Auto,
    /// What every CPU of the target has.
    Baseline,
    /// x86 SSE2.
    Sse2,
    /// x86 SSE4.2.
    Sse42,
    /// x86 AVX2.
    Avx2,
    /// x86 AVX-512, from Ice Lake on.
    Avx512,
    /// Arm NEON.
    Neon,
}

impl SimdLevel {
    /// Every level, whether or not this CPU has it.
    pub const ALL: &[Self] =
        &[Self::Auto, Self::Baseline, Self::Sse2, Self::Sse42, Self::Avx2, Self::Avx512, Self::Neon];

    /// The name on the command line, such as `avx2`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Baseline => "baseline",
            Self::Sse2 => "sse2",
            Self::Sse42 => "sse4.2",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }

    /// Whether this CPU has the level.
    pub fn is_available(self) -> bool {
        self.token().is_some()
    }

    /// The level that `Auto` stands for on this CPU.
    pub fn best() -> Self {
        *Self::ALL.iter().rfind(|level| level.is_available()).unwrap_or(&Self::Baseline)
    }

    pub(crate) fn resolve(self) -> Result<Level> {
        self.token().ok_or_else(|| {
            let (name, best) = (self.name(), Self::best().name());
            Error::invalid(format!("simd is {name}, which this CPU lacks; its best level is {best}"))
        })
    }

    fn token(self) -> Option<Level> {
        match self {
            Self::Auto => Some(*BEST),
            Self::Baseline => Some(Level::baseline()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse2 => BEST.as_sse2().map(Simd::level),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse42 => BEST.as_sse4_2().map(Simd::level),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => BEST.as_avx2().map(Simd::level),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => BEST.as_avx512().map(Simd::level),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => BEST.as_neon().map(Simd::level),
            _ => None,
        }
    }
}
