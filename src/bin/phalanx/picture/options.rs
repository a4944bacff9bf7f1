//! The `--picture` arguments.

use std::path::PathBuf;

use clap::value_parser;
use glam::UVec2;
use phalanx::Vec2;
use phalanx::limits::MAX_COORDINATE;

use super::view::{Framing, MAX_SIDE, MIN_SIDE, Rect, Size};

#[derive(clap::Args)]
pub struct PictureOptions {
    /// Draw the last state with trails (.png), or the motion (.gif)
    #[arg(long = "picture", value_name = "FILE.png|FILE.gif")]
    pub path: Option<PathBuf>,
    /// Pixels along the longer side, or WIDTHxHEIGHT [default: 1600 for a PNG, 800 for a GIF]
    #[arg(long = "picture-size", value_name = "PIXELS", value_parser = parse_size)]
    pub(super) size: Option<Size>,
    /// What to show: `all`, `agents` (wherever they went), or the rectangle X0,Y0,X1,Y1 in cm
    #[arg(long = "picture-view", value_name = "VIEW", default_value = "all")]
    #[arg(value_parser = parse_view, allow_hyphen_values = true)]
    pub(super) view: Framing,
    /// The most frames of a GIF, or points of a trail; 1 draws the last state alone
    #[arg(long = "picture-frames", value_name = "N", default_value_t = 150)]
    #[arg(value_parser = value_parser!(u32).range(1..=1000))]
    pub(super) frames: u32,
    /// The team whose fog is drawn, in a scene that has fog [default: that of the first agent with vision]
    #[arg(long = "picture-fog", value_name = "TEAM")]
    pub(super) fog: Option<u8>,
}

fn parse_size(text: &str) -> Result<Size, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (MIN_SIDE..=MAX_SIDE).contains(side));
    match text.split(['x', 'X']).map(side).collect::<Vec<_>>()[..] {
        [Some(side)] => Ok(Size::LongSide(side)),
        [Some(width), Some(height)] => Ok(Size::Exact(UVec2::new(width, height))),
        _ => Err(format!("it must be a number or WIDTHxHEIGHT, each from {MIN_SIDE} to {MAX_SIDE}")),
    }
}

fn parse_view(text: &str) -> Result<Framing, String> {
    let coordinate = |text: &str| text.trim().parse().ok().filter(|value: &f32| value.abs() <= MAX_COORDINATE);
    let numbers: Option<Vec<f32>> = text.split(',').map(coordinate).collect();
    match (text.to_ascii_lowercase().as_str(), numbers.as_deref()) {
        ("all", _) => Ok(Framing::All),
        ("agents", _) => Ok(Framing::Agents),
        (_, Some(&[x0, y0, x1, y1])) if (x1 - x0).abs() >= 1.0 && (y1 - y0).abs() >= 1.0 => {
            Ok(Framing::Given(Rect::around([Vec2::new(x0, y0), Vec2::new(x1, y1)])))
        }
        _ => Err(format!("it must be `all`, `agents`, or X0,Y0,X1,Y1: opposite corners within ±{MAX_COORDINATE} cm")),
    }
}
