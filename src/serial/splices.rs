//! A list of large values that are nearly alike, each stored as what sets it apart from the one before.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{codec, damaged};
use crate::base::error::Result;

/// The bytes of a value: the first `front` of the one before, then `middle`, then the last `back` of the one before.
#[derive(Serialize, Deserialize)]
struct Splice {
    front: u32,
    middle: Vec<u8>,
    back: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Splices(Vec<Option<Splice>>);

fn count_equal<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}

fn shared_front(a: &[u8], b: &[u8]) -> usize {
    let long = 8 * count_equal(a.as_chunks::<8>().0.iter(), b.as_chunks().0.iter());
    long + count_equal(a[long..].iter(), b[long..].iter())
}

fn shared_back(a: &[u8], b: &[u8]) -> usize {
    let long = 8 * count_equal(a.as_rchunks::<8>().1.iter().rev(), b.as_rchunks().1.iter().rev());
    long + count_equal(a[..a.len() - long].iter().rev(), b[..b.len() - long].iter().rev())
}

impl Splices {
    pub fn of<'a, T: Serialize + 'a>(values: impl Iterator<Item = Option<&'a T>>) -> Self {
        let (mut old, mut new) = (Vec::new(), Vec::new());
        let mut splice = |value: &T| {
            std::mem::swap(&mut old, &mut new);
            new.clear();
            codec::encode(value, &mut new);
            let front = shared_front(&old, &new);
            let back = shared_back(&old[front..], &new[front..]);
            Splice { front: front as u32, middle: new[front..new.len() - back].to_vec(), back: back as u32 }
        };
        Self(values.map(|value| value.map(&mut splice)).collect())
    }

    /// A few bytes may stand for a large value, so check this before decoding them.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn decode<T: DeserializeOwned>(&self) -> impl Iterator<Item = Result<Option<T>>> {
        let mut bytes = Vec::new();
        let mut decode = move |Splice { front, middle, back }: &Splice| {
            let end = bytes.len().checked_sub(*back as usize).filter(|&end| *front as usize <= end);
            let end = end.ok_or_else(|| damaged("a value repeats more than the one before it holds"))?;
            bytes.splice(*front as usize..end, middle.iter().copied());
            codec::decode(&bytes)
        };
        self.0.iter().map(move |splice| splice.as_ref().map(&mut decode).transpose())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_of_any_length_come_back() {
        let [long, longer] = ["a long text with one word changed", "a long text with another word changed"].map(Some);
        let texts = [Some("aaaa"), None, Some("aaaa"), Some("aaaaaa"), Some("abaa"), Some(""), long, longer, longer];
        let texts = texts.map(|it| it.map(String::from));
        let splices = Splices::of(texts.iter().map(Option::as_ref));
        assert_eq!(splices.decode().collect::<Result<Vec<_>>>(), Ok(texts.to_vec()));
    }
}
