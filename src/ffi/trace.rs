//! The host's ground traces.

use std::ffi::c_void;

use super::call::Host;
use super::result::{Fault, PHX_ERROR_CALLBACK, PHX_OK, PhxResult, Result};
use super::types::{PhxBool, PhxVec3, boolean};
use crate::base::error::check_range;
use crate::base::limits::MAX_COORDINATE;
use crate::{Error, GroundSample, Vec3};

/// The ground at one point, as a trace found it. It never grows.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PhxGroundSample {
    /// The Z of the ground in cm, within 2,000,000 of zero. It starts as the point's Z.
    pub height: f32,
    /// Whether an agent cannot stand there, or cannot get there. It starts as 0.
    pub blocked: PhxBool,
}

/// Points for the host to trace. The library owns all of it, and it is valid until the callback returns.
#[repr(C)]
pub struct PhxTraceBatch {
    /// In bytes. Later releases may append fields.
    pub struct_size: u32,
    /// The room that an agent needs from walls, in cm; never negative.
    pub radius: f32,
    /// Where to trace, in cm.
    pub points: *const PhxVec3,
    /// One for each point, for the host to fill.
    pub samples: *mut PhxGroundSample,
    /// The length of both arrays.
    pub count: usize,
}

/// Fills the samples of a batch and returns PHX_OK. Any other result fails the request with PHX_ERROR_CALLBACK.
/// It runs inside phx_formation_request, and may run several times.
pub type PhxGroundTrace = Option<unsafe extern "C" fn(user: *mut c_void, batch: *const PhxTraceBatch) -> PhxResult>;

/// The trace callback of one request.
pub(super) struct Tracer<'a> {
    host: &'a Host,
    callback: unsafe extern "C" fn(*mut c_void, *const PhxTraceBatch) -> PhxResult,
    user: *mut c_void,
    /// Why the callback's answer was refused, with a code that the library's own errors lack.
    pub fault: Option<Fault>,
}

impl<'a> Tracer<'a> {
    /// # Safety
    /// `callback` may be called with `user` while this lives.
    pub unsafe fn new(host: &'a Host, callback: PhxGroundTrace, user: *mut c_void) -> Option<Self> {
        callback.map(|callback| Self { host, callback, user, fault: None })
    }

    pub fn trace(&mut self, points: &[Vec3], radius: f32, samples: &mut [GroundSample]) -> crate::Result<()> {
        self.ask(points, radius, samples).map_err(|Fault { message, .. }| {
            self.fault = Some(Fault::new(PHX_ERROR_CALLBACK, message.clone()));
            Error::invalid(message)
        })
    }

    fn ask(&self, points: &[Vec3], radius: f32, samples: &mut [GroundSample]) -> Result<()> {
        let mut answers: Vec<_> = points.iter().map(|point| PhxGroundSample { height: point.z, blocked: 0 }).collect();
        let batch = PhxTraceBatch {
            struct_size: size_of::<PhxTraceBatch>() as u32,
            radius,
            points: bytemuck::cast_slice(points).as_ptr(),
            samples: answers.as_mut_ptr(),
            count: points.len(),
        };
        // SAFETY: `new` was promised the callback, and both arrays outlive it.
        let result = self.host.run(|| unsafe { (self.callback)(self.user, &batch) });
        if result != PHX_OK {
            return Err(Fault::invalid(format!("trace returned {result}, which is not PHX_OK")));
        }
        for (sample, answer) in samples.iter_mut().zip(answers) {
            check_range("a traced sample's height", answer.height, -MAX_COORDINATE, MAX_COORDINATE)?;
            *sample = GroundSample::new(answer.height, boolean("a traced sample's blocked", answer.blocked)?);
        }
        Ok(())
    }
}
