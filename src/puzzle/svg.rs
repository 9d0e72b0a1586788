//! A small writer of SVG pictures. Whatever text it is given stays text.

use std::fmt::{self, Display};

use super::printable;

/// A position or a size, in pixels, with y growing downwards.
type Point = (f64, f64);

/// Which part of a text stands at its position.
#[derive(Clone, Copy, Debug)]
pub enum Anchor {
    /// Its left end.
    Start,
    /// Its middle.
    Middle,
    /// Its right end.
    End,
}

/// A picture on a white ground. Its `Display` form is the file. Colours are CSS colours.
#[derive(Clone, Debug)]
pub struct Svg {
    size: Point,
    elements: Vec<String>,
}

impl Svg {
    /// How every picture begins. A file that does may be replaced by another picture.
    pub(crate) const OPENING: &str = concat!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" "#,
        r#"stroke-linecap="round" stroke-linejoin="round" "#
    );

    /// An empty picture.
    pub fn new(width: f64, height: f64) -> Self {
        let mut picture = Self { size: (width, height), elements: Vec::new() };
        picture.rectangle((0.0, 0.0), (width, height), "white");
        picture
    }

    /// Fills a rectangle, given its top left corner.
    pub fn rectangle(&mut self, (x, y): Point, (width, height): Point, fill: &str) {
        let ([x, y, width, height], fill) = ([x, y, width, height].map(rounded), escaped(fill));
        self.elements.push(format!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#
        ));
    }

    /// Covers the picture with squares of two colours, in the same few bytes however many there are.
    pub fn chequer(&mut self, square: f64, light: &str, dark: &str) {
        let tile = 2.0 * square;
        self.elements.push(format!(
            r#"<pattern id="chequer" width="{tile}" height="{tile}" patternUnits="userSpaceOnUse">"#
        ));
        self.rectangle((0.0, 0.0), (tile, tile), light);
        self.rectangle((square, 0.0), (square, square), dark);
        self.rectangle((0.0, square), (square, square), dark);
        self.elements.push("</pattern>".to_owned());
        self.rectangle((0.0, 0.0), self.size, "url(#chequer)");
    }

    /// Fills a circle.
    pub fn circle(&mut self, (x, y): Point, radius: f64, fill: &str) {
        let ([x, y, radius], fill) = ([x, y, radius].map(rounded), escaped(fill));
        self.elements.push(format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>"#));
    }

    /// Draws straight lines from each point to the next.
    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, width: f64, stroke: &str) {
        let points = points.into_iter().map(|(x, y)| format!("{},{}", rounded(x), rounded(y)));
        let (points, stroke) = (points.collect::<Vec<_>>().join(" "), escaped(stroke));
        self.elements.push(format!(
            r#"<polyline points="{points}" fill="none" stroke="{stroke}" stroke-width="{width}"/>"#
        ));
    }

    /// Writes `text`, `size` pixels high and centred on `y`.
    pub fn text(&mut self, (x, y): Point, size: f64, anchor: Anchor, fill: &str, text: &str) {
        let anchor = match anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        // Not every viewer knows `dominant-baseline`, so the baseline is lowered by hand.
        let [x, y, size] = [x, y + 0.35 * size, size].map(rounded);
        let style =
            format!(r#"font-size="{size}" text-anchor="{anchor}" fill="{}""#, escaped(fill));
        self.elements.push(format!(r#"<text x="{x}" y="{y}" {style}>{}</text>"#, escaped(text)));
    }
}

impl Display for Svg {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = (rounded(self.size.0), rounded(self.size.1));
        out.write_str(Self::OPENING)?;
        writeln!(out, r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#)?;
        self.elements.iter().try_for_each(|element| writeln!(out, "{element}"))?;
        writeln!(out, "</svg>")
    }
}

/// A light colour for each index, far in hue from those of its neighbours.
pub fn palette(index: usize) -> String {
    const GOLDEN_ANGLE: usize = 137;
    format!("hsl({}, 65%, 70%)", (index % 360 * GOLDEN_ANGLE + 210) % 360)
}

fn rounded(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

fn escaped(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_a_label_stays_text() {
        let mut picture = Svg::new(10.0, 10.0);
        picture.text((0.0, 0.0), 8.0, Anchor::Start, "black", "<script>&\x07");
        assert!(picture.to_string().contains(r">&lt;script&gt;&amp;\u{7}</text>"));
    }
}
