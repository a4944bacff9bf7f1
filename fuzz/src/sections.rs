//! Mutates snapshots, replays and packets, and makes their sizes and checksums right again.

use twox_hash::XxHash3_64;

use crate::Dice;

pub const HEADER: usize = 6;

pub type Section = ([u8; 4], Vec<u8>);

pub fn mutate(file: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut sections = split(file);
    if sections.is_empty() || dice.below(64) == 0 {
        let mut raw = file.to_vec();
        dice.damage(&mut raw);
        return raw;
    }
    for _ in 0..dice.pick(&[1, 1, 1, 2, 4]) {
        change(&mut sections, dice);
    }
    join(&file[..HEADER], &sections)
}

fn change(sections: &mut Vec<Section>, dice: &mut Dice) {
    let [one, other] = [(); 2].map(|()| dice.below(sections.len()));
    match dice.below(48) {
        0 if sections.len() > 1 => drop(sections.remove(one)),
        1 => sections.insert(one, sections[other].clone()),
        2 => sections.swap(one, other),
        roll => {
            let is_longer = roll % 2 == 0 && sections[other].1.len() > sections[one].1.len();
            let payload = &mut sections[if is_longer { other } else { one }].1;
            // A replay holds snapshots.
            if payload.starts_with(b"PHX") {
                *payload = mutate(payload, dice);
            } else {
                dice.damage(payload);
                seal_packets(payload);
            }
        }
    }
}

/// The whole sections at the start of a file.
pub fn split(file: &[u8]) -> Vec<Section> {
    let mut rest = file.get(HEADER..).unwrap_or_default();
    std::iter::from_fn(|| take_section(&mut rest)).collect()
}

fn take_section(bytes: &mut &[u8]) -> Option<Section> {
    let (tag, rest) = bytes.split_first_chunk()?;
    let (size, rest) = rest.split_first_chunk()?;
    let (payload, rest) = rest.split_at_checked(u32::from_le_bytes(*size) as usize)?;
    *bytes = rest.get(8..)?;
    Some((*tag, payload.to_vec()))
}

pub fn join(header: &[u8], sections: &[Section]) -> Vec<u8> {
    let (mut file, mut checksum) = (header.to_vec(), XxHash3_64::oneshot(header));
    for (tag, payload) in sections {
        let section = [&tag[..], &(payload.len() as u32).to_le_bytes(), payload].concat();
        checksum = XxHash3_64::oneshot_with_seed(checksum, &section);
        file.extend(section.into_iter().chain(checksum.to_le_bytes()));
    }
    file
}

/// A snapshot holds the packets that wait, each of one section.
fn seal_packets(payload: &mut [u8]) {
    for start in 0..payload.len().saturating_sub(HEADER) {
        if payload[start..].starts_with(b"PHXP")
            && let Some(section) = take_section(&mut &payload[start + HEADER..])
        {
            let packet = join(&payload[start..start + HEADER], &[section]);
            payload[start..start + packet.len()].copy_from_slice(&packet);
        }
    }
}
