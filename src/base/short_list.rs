//! Sifts the rows of one chunk with no branch, so that each kind can then be handled in a loop of its own.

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

    #[inline(always)]
    pub fn push_if(&mut self, row: u32, is_wanted: bool) {
        self.rows[self.len % N] = row;
        self.len += usize::from(is_wanted);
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
