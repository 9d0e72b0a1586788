//! The distance between two cities' coordinates: as it is, or whole in one of TSPLIB's ways.

/// A city's coordinates. The third is 0 in the plane.
pub type Point = [f64; 3];

/// The values of `EDGE_WEIGHT_TYPE` other than `EXPLICIT`, and what holds without one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Metric {
    Unrounded,
    Euclidean,
    Ceiling,
    Manhattan,
    Maximum,
    PseudoEuclidean,
    Geographical,
}

impl Metric {
    /// The metric of this name, and how many coordinates it takes.
    pub fn named(name: &str) -> Option<(Self, usize)> {
        let metric = match name {
            "EUC_2D" | "EUC_3D" => Self::Euclidean,
            "CEIL_2D" => Self::Ceiling,
            "MAN_2D" | "MAN_3D" => Self::Manhattan,
            "MAX_2D" | "MAX_3D" => Self::Maximum,
            "ATT" => Self::PseudoEuclidean,
            "GEO" => Self::Geographical,
            _ => return None,
        };
        Some((metric, if name.ends_with("3D") { 3 } else { 2 }))
    }

    pub fn distance(self, from: Point, to: Point) -> f64 {
        let [x, y, z] = std::array::from_fn(|axis| (from[axis] - to[axis]).abs());
        let squared = x * x + y * y + z * z;
        match self {
            Self::Unrounded => squared.sqrt(),
            Self::Euclidean => squared.sqrt().round(),
            Self::Ceiling => squared.sqrt().ceil(),
            Self::Manhattan => (x + y + z).round(),
            Self::Maximum => x.max(y).max(z).round(),
            Self::PseudoEuclidean => (squared / 10.0).sqrt().ceil(),
            Self::Geographical => (kilometres(from, to) + 1.0).floor(),
        }
    }
}

/// The way over TSPLIB's idealised earth, between two pairs of latitude and longitude.
fn kilometres(from: Point, to: Point) -> f64 {
    const RADIUS: f64 = 6378.388;
    let (from, to) = (from.map(radians), to.map(radians));
    let across = (from[1] - to[1]).cos();
    let (apart, together) = ((from[0] - to[0]).cos(), (from[0] + to[0]).cos());
    RADIUS * (0.5 * ((1.0 + across) * apart - (1.0 - across) * together)).clamp(-1.0, 1.0).acos()
}

/// From degrees before the point and minutes after it.
fn radians(angle: f64) -> f64 {
    #[expect(clippy::approx_constant, reason = "the published optima depend on this rounding")]
    const PI: f64 = 3.141592;
    PI * (angle.trunc() + 5.0 * angle.fract() / 3.0) / 180.0
}
