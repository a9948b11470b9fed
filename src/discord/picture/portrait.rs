//! An uploaded picture, made small enough to keep and to send with every post.

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, Rgba, RgbaImage, imageops};

use super::decoding::{Decoded, decode};
use crate::table::Denial;

pub const MOST_UPLOADED: u32 = 8 << 20;
const MOST_STORED: usize = 20_000;
/// Twice the size at which Discord shows it, for dense screens.
const SIDE: u32 = 160;
/// JPEG has no transparency. This grey suits light and dark themes alike.
const BACKDROP: Rgba<u8> = Rgba([128, 128, 128, 255]);

/// As a JPEG, with nothing of the file's own but its pixels.
pub fn shrink(bytes: &[u8]) -> Result<Vec<u8>, Denial> {
    let Decoded { picture, orientation } = decode(bytes)?;
    let mut small = picture.thumbnail(SIDE, SIDE);
    drop(picture);
    small.apply_orientation(orientation);
    let mut flat = RgbaImage::from_pixel(small.width(), small.height(), BACKDROP);
    imageops::overlay(&mut flat, &small.into_rgba8(), 0, 0);
    let flat = DynamicImage::from(flat).into_rgb8();
    let encoded = |quality| {
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, quality).encode_image(&flat).ok().map(|()| jpeg)
    };
    [85, 60, 30, 10]
        .into_iter()
        .filter_map(encoded)
        .find(|it| it.len() <= MOST_STORED)
        .ok_or(Denial::NoPicture)
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use image::{GrayImage, ImageFormat, RgbImage};
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn saved(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        picture.into().write_to(&mut file, format).unwrap();
        file.into_inner()
    }

    #[test]
    fn even_noise_is_kept_within_the_limit_in_each_format() {
        let mut random = StdRng::seed_from_u64(1);
        let noise = RgbImage::from_fn(160, 160, |_, _| {
            [(); 3].map(|()| 255 * random.random_range(0..2)).into()
        });
        for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif] {
            let kept = shrink(&saved(noise.clone(), format)).unwrap();
            assert!(
                kept.len() <= MOST_STORED
                    && image::load_from_memory(&kept).unwrap().width() == SIDE
            );
        }
    }

    #[test]
    fn a_sliver_is_still_a_picture() {
        assert!(shrink(&saved(GrayImage::new(1, 5000), ImageFormat::Png)).is_ok());
    }

    #[test]
    fn what_is_no_picture_is_refused_by_name() {
        for bytes in [&b"<svg/>"[..], b"", &saved(GrayImage::new(9, 9), ImageFormat::Png)[..45]] {
            assert!(matches!(shrink(bytes), Err(Denial::NoPicture)));
        }
    }
}
