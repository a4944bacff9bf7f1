//! Turns TOML values into the library's types.

use phalanx::limits::MAX_COORDINATE;
use phalanx::{Assignment, EventKind, Shape, SizeFrom, Team, Vec2, Vec3};
use toml::de::DeValue;

use super::document::Value;
use crate::failure::Result;

/// Floats hold every whole number up to this one.
const EXACT_FLOATS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub trait FromValue: Sized {
    fn from_value(value: Value<'_>) -> Result<Self>;
}

pub fn is_coordinate(value: f32) -> bool {
    value.abs() <= MAX_COORDINATE
}

fn float(data: &DeValue<'_>) -> Option<f32> {
    match data {
        DeValue::Float(number) => number.as_str().parse().ok(),
        DeValue::Integer(number) if number.radix() == 10 => number.as_str().parse().ok(),
        _ => whole(data).map(|number| number as f32),
    }
}

fn whole(data: &DeValue<'_>) -> Option<i128> {
    match data {
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix()).ok(),
        DeValue::Float(number) => {
            let number: f64 = number.as_str().parse().ok()?;
            (number.fract() == 0.0 && number.abs() <= EXACT_FLOATS).then_some(number as i128)
        }
        _ => None,
    }
}

impl Value<'_> {
    /// A whole number in `low..=high`.
    pub fn within<T: TryFrom<i128> + PartialOrd + std::fmt::Display>(self, low: T, high: T) -> Result<T> {
        let number = whole(self.data).and_then(|number| T::try_from(number).ok());
        let number = number.filter(|number| low <= *number && *number <= high);
        number.ok_or_else(|| self.must_be(format!("a whole number from {low} to {high}")))
    }

    /// A number in `low..=high`.
    pub fn between(self, low: f32, high: f32) -> Result<f32> {
        let number = float(self.data).filter(|number| (low..=high).contains(number));
        number.ok_or_else(|| self.must_be(format!("a number from {low} to {high}")))
    }

    /// Two whole numbers, each in `low..=high`.
    pub fn pair_within(self, low: u32, high: u32) -> Result<[u32; 2]> {
        let pair = self.list::<u32>().ok().and_then(|numbers| <[u32; 2]>::try_from(numbers).ok());
        let pair = pair.filter(|pair| pair.iter().all(|number| (low..=high).contains(number)));
        pair.ok_or_else(|| self.must_be(format!("two whole numbers from {low} to {high}")))
    }

    /// Two numbers, or one that stands for both.
    pub fn one_or_two(self) -> Result<[f32; 2]> {
        let pair = float(self.data).map(|both| [both; 2]).or_else(|| self.floats()?.try_into().ok());
        pair.ok_or_else(|| self.must_be("a number or a list of two"))
    }

    /// The items of a list, or else the value alone.
    pub fn one_or_many<T: FromValue>(self) -> Result<Vec<T>> {
        if self.data.is_array() { self.list() } else { Ok(vec![self.to()?]) }
    }

    /// One point, or a list of them.
    pub fn point_or_points(self) -> Result<Vec<Vec3>> {
        let is_point = self.data.as_array().and_then(|items| items.first()).is_some_and(|x| !x.get_ref().is_array());
        if is_point { Ok(vec![self.to()?]) } else { self.to() }
    }

    fn floats(self) -> Option<Vec<f32>> {
        self.data.as_array()?.iter().map(|item| float(item.get_ref())).collect()
    }
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl FromValue for $type {
            fn from_value(value: Value<'_>) -> Result<Self> {
                value.within(0, Self::MAX)
            }
        }
    )*};
}

whole_numbers!(u8, u16, u32, u64);

impl FromValue for f32 {
    fn from_value(value: Value<'_>) -> Result<Self> {
        float(value.data).filter(|number| number.is_finite()).ok_or_else(|| value.must_be("a finite number"))
    }
}

impl FromValue for bool {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.data.as_bool().ok_or_else(|| value.must_be("true or false, without quotes"))
    }
}

impl FromValue for String {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.data.as_str().map(str::to_owned).ok_or_else(|| value.must_be("text in quotes"))
    }
}

impl FromValue for [f32; 2] {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.one_or_two()
    }
}

impl FromValue for Vec3 {
    fn from_value(value: Value<'_>) -> Result<Self> {
        let point = match value.floats().as_deref() {
            Some(&[x, y]) => Self::new(x, y, 0.0),
            Some(&[x, y, z]) => Self::new(x, y, z),
            _ => return Err(value.must_be("[x, y] or [x, y, z]")),
        };
        if point.to_array().into_iter().all(is_coordinate) {
            return Ok(point);
        }
        Err(value.must_be(format!("finite and within ±{MAX_COORDINATE} cm")))
    }
}

/// A Z is allowed and ignored, so that one list of points serves everywhere.
impl FromValue for Vec2 {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.to().map(Vec3::truncate)
    }
}

impl FromValue for Vec<Vec3> {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.list()
    }
}

impl FromValue for Vec<Vec2> {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.list()
    }
}

impl FromValue for Team {
    fn from_value(value: Value<'_>) -> Result<Self> {
        let team = value.to().map(|id: u8| Self(id.into()));
        let team = team.or_else(|_| value.choice(&[("unaffiliated", Self::UNAFFILIATED)]));
        team.map_err(|_| value.must_be("a whole number from 0 to 255, or \"unaffiliated\""))
    }
}

impl FromValue for Shape {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.choice(&[
            ("grid", Self::Grid),
            ("circle", Self::Circle),
            ("triangle", Self::Triangle),
            ("slots", Self::Slots),
            ("polyline", Self::Polyline),
        ])
    }
}

impl FromValue for Assignment {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.choice(&[("reform", Self::Reform), ("keep", Self::Keep)])
    }
}

impl FromValue for SizeFrom {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.choice(&[("collider", Self::Collider), ("avoidance", Self::Avoidance)])
    }
}

impl FromValue for EventKind {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.choice(&Vec::from_iter(Self::all().map(|kind| (kind.name(), kind))))
    }
}
