//! Sends the files that a site copies from its sources: a piece at a time, and only the range that is asked for.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use http_body_util::channel::Channel;
use hyper::body::Bytes;

/// How much of a file is read at once.
const PIECE_BYTES: u64 = 256 << 10;

/// What a `Range` header asks of a file.
#[derive(Debug, PartialEq)]
pub(super) enum Wanted {
    Whole,
    Part(Range<u64>),
    /// The range lies past the file's end.
    Nothing,
}

impl Wanted {
    /// A header that is malformed, or asks for several ranges, may be ignored (RFC 9110, section 14.2).
    pub fn of(header: Option<&str>, length: u64) -> Self {
        let range = || match header?.trim().strip_prefix("bytes=")?.split_once('-')? {
            ("", count) => Some(length.saturating_sub(count.parse().ok()?)..length),
            (first, "") => Some(first.parse().ok()?..length),
            (first, last) => {
                let (first, last): (u64, u64) = (first.parse().ok()?, last.parse().ok()?);
                (first <= last).then(|| first..last.saturating_add(1).min(length))
            }
        };
        match range() {
            None => Self::Whole,
            Some(range) if range.is_empty() => Self::Nothing,
            Some(range) => Self::Part(range),
        }
    }
}

/// A body that reads `range` of `file` as fast as the browser takes it.
pub(super) fn stream(mut file: File, range: Range<u64>) -> Channel<Bytes> {
    let (mut sender, body) = Channel::new(1);
    tokio::spawn(async move {
        for start in range.clone().step_by(PIECE_BYTES as usize) {
            let mut piece = vec![0; PIECE_BYTES.min(range.end - start) as usize];
            let read = file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut piece));
            // A body that is shorter than its stated length closes the connection, so the browser knows.
            if read.is_err() || sender.send_data(piece.into()).await.is_err() {
                return;
            }
            tokio::task::yield_now().await;
        }
    });
    body
}

#[cfg(test)]
mod tests {
    use super::Wanted::{self, Nothing, Part, Whole};

    #[test]
    fn a_range_is_cut_to_the_file_or_ignored() {
        for (header, wanted) in [
            ("bytes=2-4", Part(2..5)),
            ("bytes=2-", Part(2..10)),
            ("bytes=-3", Part(7..10)),
            ("bytes=-30", Part(0..10)),
            ("bytes=8-18446744073709551615", Part(8..10)),
            ("bytes=10-", Nothing),
            ("bytes=-0", Nothing),
            ("bytes=4-2", Whole),
            ("bytes=0-1,4-5", Whole),
            ("lines=1-2", Whole),
        ] {
            assert_eq!(Wanted::of(Some(header), 10), wanted, "{header}");
        }
    }
}
