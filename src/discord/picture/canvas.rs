//! Shapes and text, with a font of our own so that a host needs none.

use ab_glyph::{Font, FontRef, OutlineCurve, Point};
use std::sync::LazyLock;
use tiny_skia::{Color, FillRule, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

pub type Rgb = [u8; 3];

pub const PAPER: Rgb = [0xf6, 0xf3, 0xea];
pub const INK: Rgb = [0x1a, 0x1a, 0x1a];

static FONT: LazyLock<Option<FontRef<'static>>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans_condensed::bold()).ok());

pub struct Canvas {
    pixmap: Pixmap,
    font: &'static FontRef<'static>,
}

fn colour([red, green, blue]: Rgb) -> Color {
    Color::from_rgba8(red, green, blue, 0xff)
}

fn paint(rgb: Rgb, anti_alias: bool) -> Paint<'static> {
    let mut paint = Paint { anti_alias, ..Paint::default() };
    paint.set_color(colour(rgb));
    paint
}

impl Canvas {
    pub fn new(width: f32, height: f32) -> Option<Self> {
        let mut pixmap = Pixmap::new(width as u32, height as u32)?;
        pixmap.fill(colour(PAPER));
        Some(Self { pixmap, font: FONT.as_ref()? })
    }

    /// Every pixel is opaque, so the premultiplied bytes are the plain ones.
    pub fn png(&self) -> Option<Vec<u8>> {
        let pixmap = &self.pixmap;
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        // Trying every filter takes longer than the drawing, and this one suits a grid.
        encoder.set_filter(png::Filter::Paeth);
        let mut writer = encoder.write_header().ok()?;
        writer.write_image_data(pixmap.data()).and_then(|()| writer.finish()).ok()?;
        Some(bytes)
    }

    /// Without the characters that the font lacks.
    pub fn legible(&self, text: &str) -> String {
        text.chars().filter(|&c| self.font.glyph_id(c).0 != 0).collect()
    }

    pub fn fill(&mut self, path: &Path, rgb: Rgb) {
        self.pixmap.fill_path(
            path,
            &paint(rgb, true),
            FillRule::Winding,
            Transform::identity(),
            None,
        );
    }

    pub fn block(&mut self, [x, y, width, height]: [f32; 4], rgb: Rgb) {
        if let Some(rect) = Rect::from_xywh(x, y, width, height) {
            self.pixmap.fill_rect(rect, &paint(rgb, false), Transform::identity(), None);
        }
    }

    pub fn stroke(&mut self, path: Option<Path>, width: f32, rgb: Rgb) {
        if let Some(path) = path {
            self.pixmap.stroke_path(
                &path,
                &paint(rgb, true),
                &Stroke { width, ..Stroke::default() },
                Transform::identity(),
                None,
            );
        }
    }

    /// Draws text with its middle at `y`, smaller than `size` if it must be to fit `room`.
    pub fn text(
        &mut self,
        text: &str,
        (x, y): (f32, f32),
        size: f32,
        room: f32,
        rgb: Rgb,
        centred: bool,
    ) {
        /// Of the em, in this font.
        const CAP_HEIGHT: f32 = 0.73;
        let (mut path, mut pen) = (PathBuilder::new(), 0.0);
        for glyph in text.chars().map(|c| self.font.glyph_id(c)) {
            let mut last = None;
            for curve in self.font.outline(glyph).into_iter().flat_map(|outline| outline.curves) {
                let (from, to) = match curve {
                    OutlineCurve::Line(a, z)
                    | OutlineCurve::Quad(a, _, z)
                    | OutlineCurve::Cubic(a, _, _, z) => (a, z),
                };
                let at = |point: Point| (pen + point.x, point.y);
                if last.replace(to) != Some(from) {
                    path.move_to(at(from).0, from.y);
                }
                match curve {
                    OutlineCurve::Line(..) => path.line_to(at(to).0, to.y),
                    OutlineCurve::Quad(_, b, _) => path.quad_to(at(b).0, b.y, at(to).0, to.y),
                    OutlineCurve::Cubic(_, b, c, _) => {
                        path.cubic_to(at(b).0, b.y, at(c).0, c.y, at(to).0, to.y)
                    }
                }
            }
            pen += self.font.h_advance_unscaled(glyph);
        }
        let (Some(path), Some(em)) = (path.finish(), self.font.units_per_em()) else { return };
        let scale = (size / em).min(room / pen);
        let left = if centred { x - pen * scale / 2.0 } else { x };
        let place =
            Transform::from_row(scale, 0.0, 0.0, -scale, left, y + em * scale * CAP_HEIGHT / 2.0);
        self.pixmap.fill_path(&path, &paint(rgb, true), FillRule::Winding, place, None);
    }
}
