//! A bounding-box tree over a fixed list of areas.

use super::shape::{Area, NOWHERE, union};

/// Nodes are stored depth first. One that is followed by the end of its own subtree is a leaf.
struct Node {
    area: Area,
    subtree_end: u32,
    item: u32,
}

#[derive(Default)]
pub struct AreaTree {
    nodes: Vec<Node>,
}

impl AreaTree {
    pub fn new(areas: impl Iterator<Item = Area>) -> Self {
        let mut leaves: Vec<_> = areas.zip(0..).collect();
        let mut tree = Self { nodes: Vec::with_capacity(2 * leaves.len()) };
        if !leaves.is_empty() {
            tree.branch(&mut leaves);
        }
        tree
    }

    fn branch(&mut self, leaves: &mut [(Area, u32)]) {
        let area = leaves.iter().fold(NOWHERE, |area, leaf| union(area, leaf.0));
        let index = self.nodes.len();
        self.nodes.push(Node { area, subtree_end: 0, item: leaves[0].1 });
        if leaves.len() > 1 {
            let axis = usize::from(area.1.y - area.0.y > area.1.x - area.0.x);
            let middle = |(low, high): Area| low[axis] + high[axis];
            let half = leaves.len() / 2;
            leaves.select_nth_unstable_by(half, |a, b| middle(a.0).total_cmp(&middle(b.0)).then(a.1.cmp(&b.1)));
            self.branch(&mut leaves[..half]);
            self.branch(&mut leaves[half..]);
        }
        self.nodes[index].subtree_end = self.nodes.len() as u32;
    }

    #[inline]
    pub fn area(&self) -> Area {
        self.nodes.first().map_or(NOWHERE, |root| root.area)
    }

    /// Calls `found` with the index of each area that `is_near`, until it returns true.
    #[inline]
    pub fn any(&self, is_near: impl Fn(Area) -> bool, mut found: impl FnMut(usize) -> bool) -> bool {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if !is_near(node.area) {
                index = node.subtree_end as usize;
                continue;
            }
            index += 1;
            if index == node.subtree_end as usize && found(node.item as usize) {
                return true;
            }
        }
        false
    }

    pub fn memory(&self) -> usize {
        size_of_val(&*self.nodes)
    }
}
