//! The symmetries of a grid, as a small group of maps of lines to lines.

use super::cube::{CLASS_SIZE, CLASSES, COLUMN_CLASSES, Lines};
use super::cube::{in_class, of_class, side_of, whole_class};
use super::layout::Layout;
use crate::store::ones;

pub(super) const LINES: usize = Lines::BITS as usize;
/// Every member is applied to every set of lines, and is written into stored work.
const MOST_MEMBERS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Automorphism {
    /// A line that the grid does not have stays in place.
    pub images: [u8; LINES],
}

impl Automorphism {
    pub const IDENTITY: Self = {
        let (mut images, mut line) = ([0; LINES], 0);
        while line < LINES {
            images[line] = line as u8;
            line += 1;
        }
        Self { images }
    };

    /// The map that takes the layout's lines, in order, to these. `None` unless it takes classes
    /// onto classes, and all rows to rows or all to columns.
    pub fn new(layout: &Layout, images: &[u8]) -> Option<Self> {
        let mut map = Self::IDENTITY;
        for (line, &image) in ones(layout.lines).zip(images) {
            map.images[line] = Some(image).filter(|&image| usize::from(image) < LINES)?;
        }
        let lines = |class| layout.lines & whole_class(class);
        let keeps_class = |class| map.image(lines(class)) == lines(map.class_image(class));
        let keeps_kinds =
            map.class_image(0) / COLUMN_CLASSES == map.class_image(1) / COLUMN_CLASSES;
        let is_onto = map.image(layout.lines) == layout.lines;
        (is_onto && keeps_kinds && (0..CLASSES).all(keeps_class)).then_some(map)
    }

    pub fn image(&self, lines: Lines) -> Lines {
        ones(lines).fold(0, |image, line| image | 1 << self.images[line])
    }

    pub fn class_image(&self, class: usize) -> usize {
        usize::from(self.images[class * CLASS_SIZE]) / CLASS_SIZE
    }

    /// The lines of a class's image that are on side 0 in the images of some solutions, where
    /// those have just `set` of the class there.
    pub fn set_image(&self, layout: &Layout, class: usize, set: u16) -> u16 {
        let [row, column] = [0, COLUMN_CLASSES].map(|it| self.class_image(it) * CLASS_SIZE);
        let set = layout.on_side(class, side_of(row, column), set);
        in_class(self.image(of_class(set, class)), self.class_image(class))
    }

    fn then(&self, next: &Self) -> Self {
        Self { images: self.images.map(|line| next.images[usize::from(line)]) }
    }
}

/// The members of the group that some maps generate, the identity first. A map that would make it
/// too large is left out.
pub(super) fn generated(maps: &[Automorphism]) -> Vec<Automorphism> {
    let mut group = vec![Automorphism::IDENTITY];
    for map in maps {
        if !group.contains(map) {
            group = closure(&[&group[..], &[*map]].concat()).unwrap_or(group);
        }
    }
    group
}

fn closure(generators: &[Automorphism]) -> Option<Vec<Automorphism>> {
    let (mut members, mut at) = (generators.to_vec(), 0);
    while let Some(&member) = members.get(at) {
        for product in generators.iter().map(|generator| member.then(generator)) {
            if !members.contains(&product) {
                members.push(product);
            }
        }
        if members.len() > MOST_MEMBERS {
            return None;
        }
        at += 1;
    }
    Some(members)
}
