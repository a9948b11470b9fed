//! An uploaded picture, made small enough to keep and to send with every post.

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, RgbImage, Rgba, RgbaImage, imageops};

use super::decoding::{Decoded, decode};
use crate::report::messages::denial::Denial;
use crate::table::TableError;

pub const MOST_UPLOADED_BYTES: u32 = 8 << 20;
const MOST_STORED_BYTES: usize = 20_000;
/// Twice the size at which Discord shows a portrait, for dense screens.
const SIDE: u32 = 160;
/// Tried in turn, until the JPEG is small enough.
const QUALITIES: [u8; 4] = [85, 60, 30, 10];
/// JPEG has no transparency. This grey suits light and dark themes alike.
const BACKDROP: Rgba<u8> = Rgba([128, 128, 128, 255]);

/// Makes a small JPEG, which has nothing of the file but its pixels.
pub fn shrink(file: &[u8]) -> Result<Vec<u8>, TableError> {
    let Decoded { picture, orientation } = decode(file)?;
    let mut thumbnail = picture.thumbnail(SIDE, SIDE);
    drop(picture);
    thumbnail.apply_orientation(orientation);
    let opaque = on_the_backdrop(thumbnail);

    for quality in QUALITIES {
        let mut jpeg = Vec::new();
        let encoded = JpegEncoder::new_with_quality(&mut jpeg, quality).encode_image(&opaque);
        if encoded.is_ok() && jpeg.len() <= MOST_STORED_BYTES {
            return Ok(jpeg);
        }
    }
    Err(Denial::NoPicture.into())
}

fn on_the_backdrop(picture: DynamicImage) -> RgbImage {
    let mut backdrop = RgbaImage::from_pixel(picture.width(), picture.height(), BACKDROP);
    imageops::overlay(&mut backdrop, &picture.into_rgba8(), 0, 0);
    DynamicImage::from(backdrop).into_rgb8()
}

#[cfg(test)]
mod tests {
    use image::{GrayImage, ImageFormat, Rgb};
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::discord::picture::decoding::tests::saved;

    #[test]
    fn even_noise_is_kept_within_the_limit_in_each_format() {
        let mut random = StdRng::seed_from_u64(1);
        let mut off_or_on = || 255 * random.random_range(0..2);
        let noise =
            RgbImage::from_fn(160, 160, |_, _| Rgb([off_or_on(), off_or_on(), off_or_on()]));

        for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif] {
            let kept = shrink(&saved(noise.clone(), format)).unwrap();
            assert!(kept.len() <= MOST_STORED_BYTES);
            assert_eq!(image::load_from_memory(&kept).unwrap().width(), SIDE);
        }
    }

    #[test]
    fn a_sliver_is_still_a_picture() {
        assert!(shrink(&saved(GrayImage::new(1, 5000), ImageFormat::Png)).is_ok());
    }

    #[test]
    fn what_is_no_picture_is_refused_by_name() {
        let png = saved(GrayImage::new(9, 9), ImageFormat::Png);
        let cut_short = &png[..45];
        for bytes in [b"<svg/>".as_slice(), b"", cut_short] {
            assert!(matches!(shrink(bytes), Err(TableError::Denied(Denial::NoPicture))));
        }
    }
}
