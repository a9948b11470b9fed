//! Decoding an uploaded picture, unless that would take too much memory.
//!
//! The decoders count only the pixels that they return, so their own buffers are reckoned here.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use crate::table::{Denial, Limit};

/// In bytes: the file, the pixels, and what the decoder needs on the way.
const MOST_MEMORY: u64 = 100_000_000;
/// A decoder keeps a few whole rows.
const LONGEST_SIDE: u32 = 30_000;
/// For what a PNG keeps compressed beside its pixels, such as a colour profile.
const MOST_IN_A_PNGS_CHUNKS: u64 = 4_000_000;

pub struct Decoded {
    pub picture: DynamicImage,
    /// What turns it upright.
    pub orientation: Orientation,
}

pub fn decode(file: &[u8]) -> Result<Decoded, Denial> {
    let format = image::guess_format(file).map_err(refusal)?;
    let mut limits = Limits::default();
    limits.max_image_width = Some(LONGEST_SIDE);
    limits.max_image_height = Some(LONGEST_SIDE);
    limits.max_alloc = Some(match format {
        ImageFormat::Png => MOST_IN_A_PNGS_CHUNKS,
        // A GIF's frame may be larger than its screen.
        _ => MOST_MEMORY / 4,
    });
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(refusal)?;

    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 {
        return Err(Denial::NoPicture);
    }
    let buffers = match format {
        ImageFormat::Jpeg => file.len() as u64 + jpeg_coefficients(file, pixels),
        ImageFormat::WebP => webp_buffers(file, pixels),
        ImageFormat::Gif => MOST_MEMORY / 2,
        _ => 0,
    };
    if file.len() as u64 + decoder.total_bytes() + buffers > MOST_MEMORY {
        return Err(Limit::LargePortrait.into());
    }
    let orientation = decoder.orientation().map_err(refusal)?;
    Ok(Decoded { picture: DynamicImage::from_decoder(decoder).map_err(refusal)?, orientation })
}

fn refusal(error: ImageError) -> Denial {
    match error {
        ImageError::Limits(_) => Limit::LargePortrait.into(),
        _ => Denial::NoPicture,
    }
}

/// A camera's JPEG comes in one pass. One in several is held whole until the last, at two bytes a
/// sample.
fn jpeg_coefficients(file: &[u8], pixels: u64) -> u64 {
    const MOST_COMPONENTS: u64 = 4;
    match JpegLayout::of(file) {
        Some(JpegLayout { is_one_pass: true, .. }) => 0,
        Some(JpegLayout { samples, densest, .. }) => 2 * pixels * samples / densest.max(1),
        None => 2 * pixels * MOST_COMPONENTS,
    }
}

struct JpegLayout {
    is_one_pass: bool,
    /// The blocks of all its components that cover one area, and those of the densest alone.
    samples: u64,
    densest: u64,
}

impl JpegLayout {
    /// From the headers of its frame and its first scan.
    fn of(file: &[u8]) -> Option<Self> {
        const SEQUENTIAL: [u8; 2] = [0xc0, 0xc1];
        const PROGRESSIVE: u8 = 0xc2;
        const SCAN: u8 = 0xda;
        let mut rest = file.get(2..)?;
        let mut frame = None;
        loop {
            let &[0xff, marker, high, low, ..] = rest else { return None };
            let end = 2 + usize::from(u16::from_be_bytes([high, low]));
            let body = rest.get(4..end)?;
            rest = rest.get(end..)?;
            match marker {
                _ if SEQUENTIAL.contains(&marker) || marker == PROGRESSIVE => {
                    if frame.replace((marker, body.get(6..)?)).is_some() {
                        return None;
                    }
                }
                SCAN => {
                    let (kind, components) = frame?;
                    let blocks = |factors: u8| u64::from(factors >> 4) * u64::from(factors & 15);
                    let each = Vec::from_iter(components.chunks_exact(3).map(|it| blocks(it[1])));
                    return Some(Self {
                        is_one_pass: kind != PROGRESSIVE
                            && usize::from(*body.first()?) == each.len(),
                        samples: each.iter().sum(),
                        densest: *each.iter().max()?,
                    });
                }
                // Tables, comments and what applications add.
                0xc4 | 0xdb | 0xdd | 0xe0..=0xef | 0xfe => {}
                _ => return None,
            }
        }
    }
}

fn webp_buffers(file: &[u8], pixels: u64) -> u64 {
    let for_each_pixel = match file.get(12..16) {
        Some(b"VP8 ") => 2,
        Some(b"VP8L") => 5,
        // It may be animated, or have its transparency apart.
        _ => 14,
    };
    // A lossy frame is decoded at the size that it claims, before that is compared with the picture's.
    let mut largest = pixels;
    for header in file.windows(18) {
        if let [b'V', b'P', b'8', b' ', .., a, b, c, d] = *header {
            let side = |low, high| u64::from(u16::from_le_bytes([low, high]) & 0x3fff);
            largest = largest.max(side(a, b) * side(c, d));
        }
    }
    largest * for_each_pixel
}

#[cfg(test)]
mod tests {
    use image::{GrayImage, RgbImage};

    use super::*;

    fn saved(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        picture.into().write_to(&mut file, format).unwrap();
        file.into_inner()
    }

    /// A small JPEG whose header claims another size and kind.
    fn jpeg(width: u16, height: u16, marker: u8) -> Vec<u8> {
        let mut file = saved(RgbImage::new(8, 8), ImageFormat::Jpeg);
        let frame = file.windows(2).position(|it| it == [0xff, 0xc0]).unwrap();
        file[frame + 1] = marker;
        file[frame + 5..frame + 7].copy_from_slice(&height.to_be_bytes());
        file[frame + 7..frame + 9].copy_from_slice(&width.to_be_bytes());
        file
    }

    fn is_too_large(file: &[u8]) -> bool {
        matches!(decode(file), Err(Denial::Limit(Limit::LargePortrait)))
    }

    #[test]
    fn a_phones_photograph_fits_unless_it_comes_in_several_passes() {
        assert!(!is_too_large(&jpeg(6000, 4000, 0xc0)));
        assert!(is_too_large(&jpeg(6000, 4000, 0xc2)));
        assert!(!is_too_large(&jpeg(4000, 2500, 0xc2)));
        assert!(is_too_large(&jpeg(7000, 5000, 0xc0)));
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
