//! Takes stored files apart and seals them again, by `docs/formats.md` alone.

use twox_hash::XxHash3_64;

#[derive(Clone)]
pub struct Parts {
    header: Vec<u8>,
    pub sections: Vec<([u8; 4], Vec<u8>)>,
}

impl Parts {
    pub fn of(file: &[u8]) -> Self {
        let ((header, mut rest), mut sections) = (file.split_at(6), Vec::new());
        while !rest.is_empty() {
            let size = u32::from_le_bytes(rest[4..8].try_into().unwrap()) as usize;
            sections.push((rest[..4].try_into().unwrap(), rest[8..8 + size].to_vec()));
            rest = &rest[16 + size..];
        }
        Self { header: header.to_vec(), sections }
    }

    pub fn all(&mut self, tag: &[u8; 4]) -> impl Iterator<Item = &mut Vec<u8>> {
        self.sections.iter_mut().filter(move |section| section.0 == *tag).map(|section| &mut section.1)
    }

    pub fn sealed(&self) -> Vec<u8> {
        let (mut file, mut checksum) = (self.header.clone(), XxHash3_64::oneshot(&self.header));
        for (tag, payload) in &self.sections {
            let section = [&tag[..], &(payload.len() as u32).to_le_bytes(), payload].concat();
            checksum = XxHash3_64::oneshot_with_seed(checksum, &section);
            file.extend(section.into_iter().chain(checksum.to_le_bytes()));
        }
        file
    }
}

/// The snapshot after `edit` has worked on the words of each record in one table.
pub fn with_table(snapshot: &[u8], tag: &[u8; 4], edit: impl FnOnce(&mut [Vec<u32>])) -> Vec<u8> {
    let mut parts = Parts::of(snapshot);
    let table = parts.all(tag).next().unwrap();
    let (mut record, mut records, mut rest) = (vec![0; table[4].into()], Vec::new(), &table[5..]);
    while let Some(mask) = rest.split_off(..record.len().div_ceil(8)) {
        for word in (0..record.len()).filter(|word| mask[word / 8] >> (word % 8) & 1 != 0) {
            record[word] = u32::from_le_bytes(rest.split_off(..4).unwrap().try_into().unwrap());
        }
        records.push(record.clone());
    }
    edit(&mut records);
    table.truncate(5);
    for record in records {
        table[4] = record.len() as u8;
        table.extend(&((1u64 << record.len()) - 1).to_le_bytes()[..record.len().div_ceil(8)]);
        table.extend(record.into_iter().flat_map(u32::to_le_bytes));
    }
    parts.sealed()
}

/// The snapshot with only the first `width` words of each record in one table, as if the rest had been forgotten.
pub fn without_fields(snapshot: &[u8], (tag, width): (&[u8; 4], usize)) -> Vec<u8> {
    with_table(snapshot, tag, |records| records.iter_mut().for_each(|record| record.truncate(width)))
}
