//! A message's files, and the list that describes them.

use std::collections::BTreeSet;

use super::super::request::UploadedFile;
use super::json_field::{JsonField, refuse_repeats};

const MOST_FILES: usize = 10;
const MOST_BYTES: usize = 10 << 20;

/// The part `files[n]` belongs to the entry whose id is `n`.
pub fn check_uploads(attachments: &JsonField<'_>, uploads: &[UploadedFile]) {
    attachments.count(uploads.len(), "files", 0..=MOST_FILES);
    let mut uploaded = BTreeSet::new();
    for upload in uploads {
        attachments.count(upload.bytes.len(), "bytes in a file", 1..=MOST_BYTES);
        attachments.count(upload.filename.chars().count(), "characters in a file's name", 1..=1024);
        let part = &upload.part;
        match number_of(part) {
            None => attachments.refuse(format_args!("has a part called {part}, not files[n]")),
            Some(number) if !uploaded.insert(number) => {
                attachments.refuse(format_args!("has two parts called {part}"));
            }
            Some(_) => {}
        }
    }

    let entries = attachments.items(0..=MOST_FILES);
    let mut listed = BTreeSet::new();
    for entry in &entries {
        entry.get("filename").text(1..=1024);
        entry.get("description").text(0..=1024);
        listed.extend(entry.get("id").required().snowflake());
    }
    refuse_repeats(entries.iter().map(|entry| entry.get("id")));
    for number in listed.difference(&uploaded) {
        attachments.refuse(format_args!("lists {number}, and there is no files[{number}]"));
    }
    if attachments.is_given() {
        for number in uploaded.difference(&listed) {
            attachments.refuse(format_args!("leaves out files[{number}]"));
        }
    }
}

fn number_of(part: &str) -> Option<u64> {
    part.strip_prefix("files[")?.strip_suffix(']')?.parse().ok()
}
