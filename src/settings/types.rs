//! The types that a setting can have: how each is checked, and how it becomes a [`SettingValue`] and back.

use std::fmt::Display;

use glam::Vec2;

use super::{SenseSet, Setting, SettingKind, SettingValue};
use crate::base::error::{Error, Result, check_point, check_range};
use crate::teams::{AttitudeSet, Team};

/// The declared range of a setting, if it has one.
type Range = Option<[f64; 2]>;

/// A type that a setting can have. `name` is what messages call the setting.
pub trait SettingType {
    const KIND: SettingKind;

    fn to_value(&self) -> SettingValue;

    /// Refuses a value of another kind, but does not check its range.
    fn assign(&mut self, name: &str, value: &SettingValue) -> Result<()>;

    fn check(&self, name: &str, range: Range) -> Result<()>;
}

/// A declared struct of settings.
pub trait Group: SettingType + Default {
    const MEMBERS: &'static [Setting];

    fn assign_member(&mut self, key: &str, value: &SettingValue) -> Result<()>;

    fn check_members(&self) -> Result<()>;

    /// [`Self::check_members`], with the group's name before the member's in the message.
    fn check_as(&self, name: impl Display) -> Result<()> {
        self.check_members().map_err(|error| within(name, &error))
    }
}

pub fn assign_members(group: &mut impl Group, name: &str, value: &SettingValue) -> Result<()> {
    let SettingValue::Group(members) = value else { return Err(wrong_kind(name, value, "Group")) };
    members.iter().try_for_each(|(key, value)| group.assign_member(key, value)).map_err(|error| within(name, &error))
}

fn within(group: impl Display, error: &Error) -> Error {
    Error::new(error.kind(), format!("{group}.{error}"))
}

fn wrong_kind(name: &str, value: &SettingValue, wanted: impl Display) -> Error {
    Error::invalid(format!("{name} is {value:?}, but must be of the kind {wanted}"))
}

/// For the types that a [`SettingValue`] holds as they are.
macro_rules! plain_types {
    ($($kind:ident($type:ty) checked by $check:expr;)*) => {$(
        impl SettingType for $type {
            const KIND: SettingKind = SettingKind::$kind;

            fn to_value(&self) -> SettingValue {
                SettingValue::$kind(self.to_owned())
            }

            fn assign(&mut self, name: &str, value: &SettingValue) -> Result<()> {
                let SettingValue::$kind(new) = value else { return Err(wrong_kind(name, value, stringify!($kind))) };
                self.clone_from(new);
                Ok(())
            }

            fn check(&self, name: &str, range: Range) -> Result<()> {
                let check: fn(&str, &Self, Range) -> Result<()> = $check;
                check(name, self, range)
            }
        }
    )*};
}

plain_types! {
    Flag(bool) checked by |_, _, _| Ok(());
    Number(f32) checked by |name, &number, range| check_number(name, number, range);
    Interval([f32; 2]) checked by check_interval;
    Vector(Vec2) checked by check_vector;
    Team(Team) checked by |name, team, _| team.validate(name);
    Attitudes(AttitudeSet) checked by |name, attitudes, _| attitudes.validate(name);
    Senses(SenseSet) checked by |_, _, _| Ok(());
    Polygon(Vec<Vec2>) checked by |name, corners, range| check_polygon(name, corners, range);
}

macro_rules! whole_types {
    ($($type:ty),*) => {$(
        impl SettingType for $type {
            const KIND: SettingKind = SettingKind::Whole(Self::MAX as u64);

            fn to_value(&self) -> SettingValue {
                SettingValue::Whole((*self).into())
            }

            fn assign(&mut self, name: &str, value: &SettingValue) -> Result<()> {
                let &SettingValue::Whole(new) = value else { return Err(wrong_kind(name, value, "Whole")) };
                let too_large = |_| Error::invalid(format!("{name} is {new}, but must be at most {}", Self::MAX));
                *self = new.try_into().map_err(too_large)?;
                Ok(())
            }

            fn check(&self, name: &str, range: Range) -> Result<()> {
                check_whole(name, (*self).into(), range)
            }
        }
    )*};
}

whole_types!(u8, u16, u32, u64);

impl<T: Group> SettingType for Vec<T> {
    const KIND: SettingKind = SettingKind::List(T::MEMBERS);

    fn to_value(&self) -> SettingValue {
        SettingValue::List(self.iter().map(T::to_value).collect())
    }

    fn assign(&mut self, name: &str, value: &SettingValue) -> Result<()> {
        let SettingValue::List(items) = value else { return Err(wrong_kind(name, value, "List")) };
        self.clear();
        self.resize_with(items.len(), T::default);
        let mut pairs = self.iter_mut().zip(items).enumerate();
        pairs.try_for_each(|(index, (group, item))| group.assign(&format!("{name}[{index}]"), item))
    }

    fn check(&self, name: &str, range: Range) -> Result<()> {
        check_length(name, self.len(), range)?;
        self.iter().enumerate().try_for_each(|(index, group)| group.check_as(format_args!("{name}[{index}]")))
    }
}

/// Without a range it must still be finite.
fn check_number(name: impl Display, number: f32, range: Range) -> Result<()> {
    let [low, high] = range.map_or([f32::MIN, f32::MAX], |range| range.map(|end| end as f32));
    check_range(name, number, low, high)
}

fn check_interval(name: &str, &[least, most]: &[f32; 2], range: Range) -> Result<()> {
    check_number(format_args!("{name}'s minimum"), least, range)?;
    check_number(format_args!("{name}'s maximum"), most, range)
}

/// A vector without a range, such as a direction, declares a check of its own.
fn check_vector(name: &str, vector: &Vec2, range: Range) -> Result<()> {
    if range.is_some() {
        check_number(format_args!("{name}.x"), vector.x, range)?;
        check_number(format_args!("{name}.y"), vector.y, range)?;
    }
    Ok(())
}

fn check_polygon(name: &str, corners: &[Vec2], range: Range) -> Result<()> {
    check_length(name, corners.len(), range)?;
    let mut corners = corners.iter().enumerate();
    corners.try_for_each(|(index, corner)| check_point(format_args!("{name}[{index}]"), corner.extend(0.0)))
}

fn check_length(name: &str, length: usize, range: Range) -> Result<()> {
    check_whole(format_args!("{name}.length"), length as u64, range)
}

fn check_whole(name: impl Display, number: u64, range: Range) -> Result<()> {
    let [low, high] = range.map_or([0, u64::MAX], |range| range.map(|end| end as u64));
    if (low..=high).contains(&number) {
        return Ok(());
    }
    let wanted = if low == 0 { format!("at most {high}") } else { format!("from {low} to {high}") };
    Err(Error::invalid(format!("{name} is {number}, but must be {wanted}")))
}
