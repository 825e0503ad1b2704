//! Compiled files and language files of format 1.
//!
//! A set of tables had a fixed number of them, stated no sizes of records, and had its text last.
//! A node had one byte of flags.

use crate::format::sets::{put_block, take_block, write_set};

/// The size of each table's records, in order.
const CODE: &[usize] = &[92, NODE, 8, 8, 1, 25, 10, 4, 9, 18, 43, 39, 18];
const LINKS: &[usize] = &[8, 8, 41, 12, 11, 76, 8, 8];
const PHRASEBOOK: &[usize] = &[13, 24, 20, 15];
const NODE: usize = 20;

/// The start, the link tables or nothing, and then each module.
pub(in crate::format) fn compiled(mut contents: &[u8]) -> Option<Vec<u8>> {
    let (mut out, start) = (Vec::new(), take_block(&mut contents)?);
    let whole_start = [0, start.len() as u32].map(u32::to_le_bytes);
    put_block(&mut out, |out| write_set(out, &[(start, 1), (whole_start.as_flattened(), 8)]));
    match take_block(&mut contents)? {
        [] => put_block(&mut out, |_| ()),
        links => put_set(&mut out, links, LINKS)?,
    }
    while !contents.is_empty() {
        put_set(&mut out, take_block(&mut contents)?, CODE)?;
    }
    Some(out)
}

/// The tag, the phrasebook, and to the end the texts. It did not list whom it serves.
pub(in crate::format) fn language(mut contents: &[u8]) -> Option<Vec<u8>> {
    let (mut out, tag) = (Vec::new(), take_block(&mut contents)?);
    put_block(&mut out, |out| out.extend_from_slice(tag));
    put_block(&mut out, |out| write_set(out, &[]));
    put_set(&mut out, take_block(&mut contents)?, PHRASEBOOK)?;
    put_set(&mut out, contents, CODE)?;
    Some(out)
}

fn put_set(out: &mut Vec<u8>, set: &[u8], sizes: &[usize]) -> Option<()> {
    let (lengths, mut rest) = set.split_at_checked((sizes.len() + 1) * size_of::<u32>())?;
    let mut tables = Vec::new();
    for (len, &size) in lengths.as_chunks().0.iter().zip(sizes.iter().chain(&[1])) {
        tables.push((rest.split_off(..u32::from_le_bytes(*len) as usize)?, size));
    }
    let mut nodes = Vec::new();
    if sizes == CODE {
        for node in tables[1].0.chunks(NODE) {
            let (kind_and_flags, others) = node.split_at_checked(2)?;
            nodes.extend(kind_and_flags.iter().chain(&[0]).chain(others));
        }
        tables[1] = (&nodes, NODE + 1);
    }
    tables.rotate_right(1);
    put_block(out, |out| write_set(out, &tables));
    Some(())
}
