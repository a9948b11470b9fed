//! Decoding an uploaded picture, unless that would take too much memory.
//!
//! The decoders count only the pixels that they return, so their own buffers are reckoned here.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use crate::report::messages::denial::Denial;
use crate::report::messages::limit::Limit;
use crate::table::TableError;

/// In bytes, for the file, the pixels, and what the decoder needs on the way.
const MOST_MEMORY: u64 = 100_000_000;
/// A decoder keeps a few whole rows.
const LONGEST_SIDE: u32 = 30_000;
/// For what a PNG keeps compressed beside its pixels, such as a colour profile.
const MOST_IN_A_PNGS_CHUNKS: u64 = 4_000_000;

pub struct Decoded {
    pub picture: DynamicImage,
    /// What turns the picture upright.
    pub orientation: Orientation,
}

pub fn decode(file: &[u8]) -> Result<Decoded, TableError> {
    let format = image::guess_format(file).map_err(denial_for)?;
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    reader.limits(limits_for(format));
    let mut decoder = reader.into_decoder().map_err(denial_for)?;

    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 {
        return Err(Denial::NoPicture.into());
    }
    let memory = file.len() as u64 + decoder.total_bytes() + buffer_bytes(file, format, pixels);
    if memory > MOST_MEMORY {
        return Err(Limit::LargePortrait.into());
    }

    let orientation = decoder.orientation().map_err(denial_for)?;
    let picture = DynamicImage::from_decoder(decoder).map_err(denial_for)?;
    Ok(Decoded { picture, orientation })
}

fn limits_for(format: ImageFormat) -> Limits {
    let mut limits = Limits::default();
    limits.max_image_width = Some(LONGEST_SIDE);
    limits.max_image_height = Some(LONGEST_SIDE);
    limits.max_alloc = match format {
        ImageFormat::Png => Some(MOST_IN_A_PNGS_CHUNKS),
        // A GIF's frame may be larger than its screen.
        _ => Some(MOST_MEMORY / 4),
    };
    limits
}

fn denial_for(error: ImageError) -> TableError {
    match error {
        ImageError::Limits(_) => Limit::LargePortrait.into(),
        _ => Denial::NoPicture.into(),
    }
}

/// The most memory that a decoder needs besides the pixels that it returns.
fn buffer_bytes(file: &[u8], format: ImageFormat, pixels: u64) -> u64 {
    match format {
        ImageFormat::Jpeg => file.len() as u64 + jpeg_coefficient_bytes(file, pixels),
        ImageFormat::WebP => webp_buffer_bytes(file, pixels),
        ImageFormat::Gif => MOST_MEMORY / 2,
        _ => 0,
    }
}

/// A camera's JPEG comes in one pass. One that comes in several is held whole until the last.
fn jpeg_coefficient_bytes(file: &[u8], pixels: u64) -> u64 {
    const BYTES_A_SAMPLE: u64 = 2;
    const MOST_COMPONENTS: u64 = 4;
    let Some(layout) = JpegLayout::read(file) else {
        return BYTES_A_SAMPLE * pixels * MOST_COMPONENTS;
    };
    if layout.is_one_pass {
        return 0;
    }
    BYTES_A_SAMPLE * pixels * layout.total_blocks / layout.densest_blocks.max(1)
}

/// How a JPEG's samples are arranged. Its components, such as brightness and colour, may cover the
/// same area with different numbers of blocks. The densest has a sample for every pixel.
struct JpegLayout {
    is_one_pass: bool,
    total_blocks: u64,
    densest_blocks: u64,
}

/// The header of a JPEG's frame.
struct JpegFrame<'a> {
    is_progressive: bool,
    /// Three bytes each: an id, the sampling factors, and a table's number.
    components: &'a [u8],
}

/// The bytes that say what each segment of a JPEG is.
mod marker {
    pub const BASELINE_FRAME: u8 = 0xc0;
    pub const EXTENDED_FRAME: u8 = 0xc1;
    pub const PROGRESSIVE_FRAME: u8 = 0xc2;
    pub const HUFFMAN_TABLE: u8 = 0xc4;
    pub const SCAN: u8 = 0xda;
    pub const QUANTISATION_TABLE: u8 = 0xdb;
    pub const RESTART_INTERVAL: u8 = 0xdd;
    pub const FIRST_APPLICATION: u8 = 0xe0;
    pub const LAST_APPLICATION: u8 = 0xef;
    pub const COMMENT: u8 = 0xfe;
}

impl JpegLayout {
    /// Reads the segments as far as the first scan. `None` if anything about them is unusual.
    fn read(file: &[u8]) -> Option<Self> {
        // The first two bytes only mark the start.
        let mut rest = file.get(2..)?;
        let mut frame = None;
        loop {
            // A segment's length counts its own two bytes, but not the marker's two.
            let &[0xff, kind, length_high, length_low, ..] = rest else { return None };
            let end = 2 + usize::from(u16::from_be_bytes([length_high, length_low]));
            let body = rest.get(4..end)?;
            rest = rest.get(end..)?;

            match kind {
                marker::BASELINE_FRAME | marker::EXTENDED_FRAME | marker::PROGRESSIVE_FRAME
                    if frame.is_none() =>
                {
                    let is_progressive = kind == marker::PROGRESSIVE_FRAME;
                    frame = Some(JpegFrame { is_progressive, components: body.get(6..)? });
                }
                marker::SCAN => return Self::of_frame(&frame?, body),
                marker::HUFFMAN_TABLE
                | marker::QUANTISATION_TABLE
                | marker::RESTART_INTERVAL
                | marker::FIRST_APPLICATION..=marker::LAST_APPLICATION
                | marker::COMMENT => {}
                _ => return None,
            }
        }
    }

    fn of_frame(frame: &JpegFrame, first_scan: &[u8]) -> Option<Self> {
        let (components, _) = frame.components.as_chunks();
        let mut blocks = Vec::new();
        for &[_id, factors, _table] in components {
            let across = u64::from(factors >> 4);
            let down = u64::from(factors & 0xf);
            blocks.push(across * down);
        }

        // A scan begins with the number of components that it holds.
        let is_one_pass =
            !frame.is_progressive && usize::from(*first_scan.first()?) == blocks.len();
        Some(Self {
            is_one_pass,
            total_blocks: blocks.iter().sum(),
            densest_blocks: *blocks.iter().max()?,
        })
    }
}

fn webp_buffer_bytes(file: &[u8], pixels: u64) -> u64 {
    let first_chunk = file.get(12..16);
    let bytes_a_pixel = match first_chunk {
        // Lossy.
        Some(b"VP8 ") => 2,
        // Lossless.
        Some(b"VP8L") => 5,
        // It may be animated, or have its transparency apart.
        _ => 14,
    };
    // A lossy frame is decoded at the size that it claims, before that is compared with the
    // picture's.
    pixels.max(largest_lossy_webp_frame(file)) * bytes_a_pixel
}

/// The most pixels that anything in the file which looks like a lossy frame's header claims.
fn largest_lossy_webp_frame(file: &[u8]) -> u64 {
    const HEADER_BYTES: usize = 18;
    let side = |low, high| u64::from(u16::from_le_bytes([low, high]) & 0x3fff);

    let mut largest = 0;
    for header in file.windows(HEADER_BYTES) {
        if let [b'V', b'P', b'8', b' ', .., width_low, width_high, height_low, height_high] =
            *header
        {
            largest = largest.max(side(width_low, width_high) * side(height_low, height_high));
        }
    }
    largest
}

#[cfg(test)]
pub(super) mod tests {
    use image::{GrayImage, RgbImage};

    use super::*;

    pub fn saved(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        picture.into().write_to(&mut file, format).unwrap();
        file.into_inner()
    }

    /// A small JPEG whose header claims another size and kind.
    fn jpeg(width: u16, height: u16, frame_marker: u8) -> Vec<u8> {
        let mut file = saved(RgbImage::new(8, 8), ImageFormat::Jpeg);
        let frame =
            file.windows(2).position(|pair| pair == [0xff, marker::BASELINE_FRAME]).unwrap();
        file[frame + 1] = frame_marker;
        file[frame + 5..frame + 7].copy_from_slice(&height.to_be_bytes());
        file[frame + 7..frame + 9].copy_from_slice(&width.to_be_bytes());
        file
    }

    fn is_too_large(file: &[u8]) -> bool {
        matches!(decode(file), Err(TableError::Limit(Limit::LargePortrait)))
    }

    #[test]
    fn a_phones_photograph_fits_unless_it_comes_in_several_passes() {
        assert!(!is_too_large(&jpeg(6000, 4000, marker::BASELINE_FRAME)));
        assert!(is_too_large(&jpeg(6000, 4000, marker::PROGRESSIVE_FRAME)));
        assert!(!is_too_large(&jpeg(4000, 2500, marker::PROGRESSIVE_FRAME)));
        assert!(is_too_large(&jpeg(7000, 5000, marker::BASELINE_FRAME)));
    }

    #[test]
    fn a_picture_is_measured_in_bytes_and_by_its_longest_side() {
        let deep = image::ImageBuffer::<image::Rgba<u16>, _>::new(3600, 3600);
        assert!(is_too_large(&saved(deep, ImageFormat::Png)));
        assert!(decode(&saved(GrayImage::new(3600, 3600), ImageFormat::Png)).is_ok());
        assert!(is_too_large(&saved(GrayImage::new(30_001, 1), ImageFormat::Png)));
    }

    #[test]
    fn a_webp_is_measured_by_its_frame_whatever_its_canvas_claims() {
        let canvas = [&b"VP8X\x0a\0\0\0"[..], &[0; 10]].concat();
        let frame = b"VP8 \x0a\0\0\0\0\0\0\x9d\x01\x2a\xff\x3f\xff\x3f";
        assert!(is_too_large(&[&b"RIFF\x28\0\0\0WEBP"[..], &canvas, frame].concat()));
    }
}
