//! Postcard, with the number of its fields before each struct.
//!
//! That one byte is what lets a release append a `#[serde(default)]` field to any struct or command and still read
//! what earlier releases wrote. Plain postcard would read into the next value.

use postcard::de_flavors::Slice;
use postcard::ser_flavors::Flavor;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};
use serde::{Deserialize, Serialize, ser};

use super::damaged;
use crate::base::error;
use crate::base::memory::out_of_memory;

type Error = postcard::Error;
type Result<T = ()> = postcard::Result<T>;

/// Appends `value` to `bytes`. If memory runs out, they hold only a part of it.
pub fn try_encode(value: &(impl Serialize + ?Sized), bytes: &mut Vec<u8>) -> error::Result<()> {
    let mut encoder = Encoder(postcard::Serializer { output: Output(std::mem::take(bytes)) });
    let outcome = value.serialize(&mut encoder);
    *bytes = encoder.0.output.0;
    // Every stored collection knows its length, so nothing else can fail.
    outcome.map_err(|_| out_of_memory("the bytes to be written"))
}

/// Appends a small `value` to `bytes`.
pub fn encode(value: &(impl Serialize + ?Sized), bytes: &mut Vec<u8>) {
    try_encode(value, bytes).expect("a small value finds memory");
}

/// Takes one value off the front of `bytes`.
pub fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> error::Result<T> {
    let mut decoder = Decoder { inner: postcard::Deserializer::from_bytes(bytes), size: bytes.len() };
    let decoded = T::deserialize(&mut decoder).and_then(|value| Ok((value, decoder.inner.finalize()?)));
    let (value, rest) = decoded.map_err(|error| match error {
        Error::DeserializeUnexpectedEnd => damaged("it counts more values than it holds"),
        _ => damaged("it holds a value that is not of its type"),
    })?;
    *bytes = rest;
    Ok(value)
}

/// The one value that `bytes` hold.
pub fn decode<T: DeserializeOwned>(mut bytes: &[u8]) -> error::Result<T> {
    let value = take(&mut bytes)?;
    super::require(bytes.is_empty(), "bytes follow its end").map(|()| value)
}

struct Output(Vec<u8>);

impl Flavor for Output {
    type Output = Vec<u8>;

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> Result {
        self.0.try_reserve(1).map_err(|_| Error::SerializeBufferFull)?;
        self.0.push(byte);
        Ok(())
    }

    /// A float is one store. Most other numbers have a byte or two, for which a call of `memcpy` would be dear.
    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> Result {
        self.0.try_reserve(bytes.len()).map_err(|_| Error::SerializeBufferFull)?;
        match <[u8; 4]>::try_from(bytes) {
            Ok(word) => self.0.extend_from_slice(&word),
            Err(_) => bytes.iter().for_each(|&byte| self.0.push(byte)),
        }
        Ok(())
    }

    fn finalize(self) -> Result<Vec<u8>> {
        Ok(self.0)
    }
}

struct Encoder(postcard::Serializer<Output>);

impl Encoder {
    #[inline]
    fn number(&mut self, number: usize) -> Result<&mut Self> {
        (number as u64).serialize(&mut self.0).map(|()| self)
    }
}

macro_rules! encode_as_postcard {
    ($($method:ident($($name:ident: $type:ty),*))*) => {
        $(#[inline]
        fn $method(self, $($name: $type),*) -> Result {
            self.0.$method($($name),*)
        })*
    };
}

impl ser::Serializer for &mut Encoder {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    encode_as_postcard! {
        serialize_bool(value: bool) serialize_char(value: char) serialize_f32(value: f32) serialize_f64(value: f64)
        serialize_i8(value: i8) serialize_i16(value: i16) serialize_i32(value: i32) serialize_i64(value: i64)
        serialize_u8(value: u8) serialize_u16(value: u16) serialize_u32(value: u32) serialize_u64(value: u64)
        serialize_str(value: &str) serialize_bytes(value: &[u8])
        serialize_none() serialize_unit() serialize_unit_struct(name: &'static str)
        serialize_unit_variant(name: &'static str, index: u32, variant: &'static str)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self.number(1)?)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, index: u32, _: &str, value: &T) -> Result {
        value.serialize(self.number(index as usize)?)
    }

    fn serialize_seq(self, count: Option<usize>) -> Result<Self> {
        self.number(count.ok_or(Error::SerializeSeqLengthUnknown)?)
    }

    fn serialize_map(self, count: Option<usize>) -> Result<Self> {
        self.serialize_seq(count)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self> {
        Ok(self)
    }

    fn serialize_tuple_variant(self, _: &str, index: u32, _: &str, _: usize) -> Result<Self> {
        self.number(index as usize)
    }

    fn serialize_struct(self, _: &str, fields: usize) -> Result<Self> {
        self.number(fields)
    }

    fn serialize_struct_variant(self, _: &str, index: u32, _: &str, fields: usize) -> Result<Self> {
        self.number(index as usize)?.number(fields)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! encode_in_turn {
    ($($compound:ident { $($method:ident($($key:ty)?))+ })*) => {
        $(impl ser::$compound for &mut Encoder {
            type Ok = ();
            type Error = Error;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Result {
                value.serialize(&mut **self)
            })+

            fn end(self) -> Result {
                Ok(())
            }
        })*
    };
}

encode_in_turn! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(&str) }
    SerializeStructVariant { serialize_field(&str) }
}

struct Decoder<'de> {
    inner: postcard::Deserializer<'de, Slice<'de>>,
    /// The bytes present. Every stored item takes at least one, so no count may be larger.
    size: usize,
}

impl<'de> Decoder<'de> {
    #[inline]
    fn items(&mut self) -> Result<Items<'_, 'de>> {
        let count = usize::try_from(u64::deserialize(&mut self.inner)?).ok().filter(|&count| count <= self.size);
        Ok(Items { left: count.ok_or(Error::DeserializeUnexpectedEnd)?, decoder: self })
    }
}

macro_rules! decode_as_postcard {
    ($($method:ident)*) => {
        $(#[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.inner.$method(visitor)
        })*
    };
}

impl<'de> de::Deserializer<'de> for &mut Decoder<'de> {
    type Error = Error;

    decode_as_postcard! {
        deserialize_any deserialize_ignored_any deserialize_identifier deserialize_unit
        deserialize_bool deserialize_char deserialize_f32 deserialize_f64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
        deserialize_str deserialize_string deserialize_bytes deserialize_byte_buf
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if bool::deserialize(&mut self.inner)? { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.items()?)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.items()?)
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, left: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(Items { decoder: self, left })
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, count: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, fields: &[&str], visitor: V) -> Result<V::Value> {
        let items = self.items()?;
        if items.left > fields.len() { Err(Error::DeserializeBadEncoding) } else { visitor.visit_seq(items) }
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_enum(self)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

impl<'de> de::EnumAccess<'de> for &mut Decoder<'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(u32::deserialize(&mut self.inner)?.into_deserializer())?, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Decoder<'de> {
    type Error = Error;

    fn unit_variant(self) -> Result {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_tuple(self, count, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_struct(self, "", fields, visitor)
    }
}

struct Items<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    left: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.decoder).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(&mut *self.decoder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Command<Def> {
        Stop,
        Spawn { defs: Vec<Option<Def>>, count: u32 },
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Earlier {
        radius: f32,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Later {
        radius: f32,
        #[serde(default)]
        armour: u64,
    }

    fn convert<T: DeserializeOwned>(value: impl Serialize) -> error::Result<T> {
        let mut bytes = Vec::new();
        encode(&value, &mut bytes);
        decode(&bytes)
    }

    #[test]
    fn a_nested_struct_can_gain_a_field() {
        let earlier = [Command::Spawn { defs: vec![Some(Earlier { radius: 2.0 }), None], count: 7 }, Command::Stop];
        let later =
            [Command::Spawn { defs: vec![Some(Later { radius: 2.0, armour: 0 }), None], count: 7 }, Command::Stop];
        assert!(convert::<[Command<Earlier>; 2]>(&later).is_err());
        assert_eq!(convert(earlier), Ok(later));
    }

    #[test]
    fn a_count_is_checked_against_the_bytes_present() {
        assert_eq!(convert::<Vec<u8>>(u64::MAX), Err(damaged("it counts more values than it holds")));
    }
}
