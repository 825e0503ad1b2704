//! WADs and PK3s made for tests.

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

pub fn wad(lumps: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut data, mut directory) = (Vec::new(), Vec::new());
    let number = |value: usize| (value as u32).to_le_bytes();
    for (name, bytes) in lumps {
        directory.extend([number(12 + data.len()), number(bytes.len())].concat());
        directory.extend(format!("{name:\0<8}").bytes());
        data.extend_from_slice(bytes);
    }
    [b"PWAD", &number(lumps.len())[..], &number(12 + data.len()), &data, &directory].concat()
}

pub fn pk3(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
