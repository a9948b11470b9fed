//! A surface for shapes and text. The DejaVu font is compiled in, so that a host needs none.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId, OutlineCurve};
use tiny_skia::{
    Color, FillRule, Paint, Path, PathBuilder, Pixmap, Point, Rect, Stroke, Transform,
};

pub type Rgb = [u8; 3];

pub const INK: Rgb = [0x1a, 0x1a, 0x1a];
const PAPER: Rgb = [0xf6, 0xf3, 0xea];

static FONT: LazyLock<Option<FontRef<'static>>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans_condensed::bold()).ok());
/// The height of the font's capitals, in ems.
const CAP_HEIGHT: f32 = 0.73;
/// What a font gives for a character that it lacks.
const MISSING_GLYPH: GlyphId = GlyphId(0);

/// All lengths are in pixels, and the origin is at the top left.
pub struct Canvas {
    pixmap: Pixmap,
    font: &'static FontRef<'static>,
}

#[derive(Clone, Copy)]
pub struct TextStyle {
    pub size: f32,
    /// Longer text is drawn smaller, to fit.
    pub max_width: f32,
    pub colour: Rgb,
    pub is_centred: bool,
}

impl TextStyle {
    pub fn left_aligned(size: f32, max_width: f32) -> Self {
        Self { size, max_width, colour: INK, is_centred: false }
    }

    pub fn centred(size: f32, max_width: f32) -> Self {
        Self { size, max_width, colour: INK, is_centred: true }
    }
}

pub fn point(x: f32, y: f32) -> Point {
    Point { x, y }
}

impl Canvas {
    pub fn new(width: f32, height: f32) -> Option<Self> {
        let mut pixmap = Pixmap::new(width as u32, height as u32)?;
        pixmap.fill(opaque(PAPER));
        Some(Self { pixmap, font: FONT.as_ref()? })
    }

    pub fn to_png(&self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.pixmap.width(), self.pixmap.height());
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        // Trying every filter takes longer than the drawing, and this one suits a grid.
        encoder.set_filter(png::Filter::Paeth);

        let mut writer = encoder.write_header().ok()?;
        // Every pixel is opaque, so the premultiplied bytes are the plain ones.
        writer.write_image_data(self.pixmap.data()).ok()?;
        writer.finish().ok()?;
        Some(bytes)
    }

    /// The text without the characters that the font lacks.
    pub fn legible(&self, text: &str) -> String {
        text.chars().filter(|&character| self.font.glyph_id(character) != MISSING_GLYPH).collect()
    }

    pub fn fill(&mut self, path: &Path, colour: Rgb) {
        self.pixmap.fill_path(path, &paint(colour), FillRule::Winding, Transform::identity(), None);
    }

    /// Its edges are not smoothed, so that neighbours meet without a seam.
    pub fn fill_rectangle(&mut self, top_left: Point, width: f32, height: f32, colour: Rgb) {
        let Some(rectangle) = Rect::from_xywh(top_left.x, top_left.y, width, height) else {
            return;
        };
        let paint = Paint { anti_alias: false, ..paint(colour) };
        self.pixmap.fill_rect(rectangle, &paint, Transform::identity(), None);
    }

    pub fn stroke(&mut self, path: &Path, width: f32, colour: Rgb) {
        let stroke = Stroke { width, ..Stroke::default() };
        self.pixmap.stroke_path(path, &paint(colour), &stroke, Transform::identity(), None);
    }

    /// Draws a line of text. `anchor` is half-way up its capitals, at its left end or its centre.
    pub fn text(&mut self, text: &str, anchor: Point, style: TextStyle) {
        // The outline is in the font's own units, in which y grows upward.
        let mut outline = PathBuilder::new();
        let mut width = 0.0;
        for character in text.chars() {
            let glyph = self.font.glyph_id(character);
            self.trace_glyph(&mut outline, glyph, width);
            width += self.font.h_advance_unscaled(glyph);
        }
        let Some(outline) = outline.finish() else { return };
        let Some(em) = self.font.units_per_em() else { return };

        let scale = (style.size / em).min(style.max_width / width);
        let left = if style.is_centred { anchor.x - width * scale / 2.0 } else { anchor.x };
        let baseline = anchor.y + em * scale * CAP_HEIGHT / 2.0;
        let to_pixels = Transform::from_row(scale, 0.0, 0.0, -scale, left, baseline);
        self.pixmap.fill_path(&outline, &paint(style.colour), FillRule::Winding, to_pixels, None);
    }

    /// Adds a glyph's curves to a path, moved to the right by `left`.
    fn trace_glyph(&self, path: &mut PathBuilder, glyph: GlyphId, left: f32) {
        let Some(outline) = self.font.outline(glyph) else { return };
        let mut previous_end = None;
        for curve in outline.curves {
            let (OutlineCurve::Line(start, end)
            | OutlineCurve::Quad(start, _, end)
            | OutlineCurve::Cubic(start, _, _, end)) = curve;
            if previous_end != Some(start) {
                path.move_to(left + start.x, start.y);
            }
            previous_end = Some(end);

            match curve {
                OutlineCurve::Line(..) => path.line_to(left + end.x, end.y),
                OutlineCurve::Quad(_, control, _) => {
                    path.quad_to(left + control.x, control.y, left + end.x, end.y);
                }
                OutlineCurve::Cubic(_, first, second, _) => {
                    path.cubic_to(
                        left + first.x,
                        first.y,
                        left + second.x,
                        second.y,
                        left + end.x,
                        end.y,
                    );
                }
            }
        }
    }
}

fn opaque([red, green, blue]: Rgb) -> Color {
    Color::from_rgba8(red, green, blue, 0xff)
}

fn paint(colour: Rgb) -> Paint<'static> {
    let mut paint = Paint { anti_alias: true, ..Paint::default() };
    paint.set_color(opaque(colour));
    paint
}
