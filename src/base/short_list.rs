//! Sifts the rows of one chunk with no branch, so that each kind can then be handled in a loop of its own.

use super::math::set_bits;

/// It may be offered up to `N` rows.
pub struct ShortList<const N: usize> {
    rows: [u32; N],
    len: usize,
}

impl<const N: usize> ShortList<N> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self { rows: [0; N], len: 0 }
    }

    /// Adds the rows whose bits are in `set`, where the lowest stands for `first_row`.
    #[inline(always)]
    pub fn push_set(&mut self, first_row: usize, set: u64) {
        if set == u64::MAX {
            self.rows[self.len..][..64].iter_mut().zip(first_row as u32..).for_each(|(place, row)| *place = row);
            self.len += 64;
        } else {
            set_bits(set).for_each(|bit| self.push_if((first_row + bit) as u32, true));
        }
    }

    #[inline(always)]
    pub fn push_if(&mut self, row: u32, is_wanted: bool) {
        self.rows[self.len % N] = row;
        self.len += usize::from(is_wanted);
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Becomes `other`, sorted by keys that are below `KEYS`. Equal ones keep their order.
    #[inline(always)]
    pub fn sort_from<const KEYS: usize>(&mut self, other: &Self, key_of: impl Fn(u32) -> usize) {
        let mut places = [0; KEYS];
        other.as_slice().iter().for_each(|&row| places[key_of(row)] += 1);
        self.len = places.iter_mut().fold(0, |total, place| total + std::mem::replace(place, total));
        for &row in other.as_slice() {
            self.rows[places[key_of(row)] % N] = row;
            places[key_of(row)] += 1;
        }
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[u32] {
        &self.rows[..self.len]
    }

    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [u32] {
        &mut self.rows[..self.len]
    }

    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = usize> + '_ {
        self.as_slice().iter().map(|&row| row as usize)
    }
}
