//! A bounding-box tree to which items are added, and from which they are removed, one at a time.
//!
//! It is a binary radix tree over the Morton codes of the boxes' centres. So its shape, and the order in which it finds
//! items, depend only on what it holds and never on the order of the edits.

use super::shape::{Area, NOWHERE, union};
use crate::base::memory::held;

/// Names an item for as long as it is in the tree. Its value depends on past edits, and must not reach a result.
pub type Handle = u32;

struct Node<T> {
    area: Area,
    content: Content<T>,
}

enum Content<T> {
    Unused,
    Leaf {
        key: Key,
        item: T,
    },
    /// The keys below agree in every bit before `bit`, and `bit` chooses the child.
    Branch {
        bit: u32,
        children: [Handle; 2],
    },
}

/// A Morton code, then the item's id.
#[derive(Clone, Copy, PartialEq)]
struct Key([u64; 2]);

impl Key {
    fn new((low, high): Area, id: u64) -> Self {
        let centre = ((low + high) * 0.5 + (1 << 23) as f32).as_uvec2();
        let interleaved = |bit: u32| u64::from(centre.x >> bit & 1 | (centre.y >> bit & 1) << 1) << (2 * bit);
        Self([(0..24).map(interleaved).sum(), id])
    }

    /// Bits count from the highest.
    fn side(self, bit: u32) -> usize {
        (self.0[bit as usize / 64] >> (63 - bit % 64) & 1) as usize
    }

    fn first_difference(self, other: Self) -> u32 {
        (u128::from(self.0[0] ^ other.0[0]) << 64 | u128::from(self.0[1] ^ other.0[1])).leading_zeros()
    }
}

pub struct BoxTree<T> {
    nodes: Vec<Node<T>>,
    unused: Vec<Handle>,
    root: Option<Handle>,
}

impl<T> Default for BoxTree<T> {
    fn default() -> Self {
        Self { nodes: vec![], unused: vec![], root: None }
    }
}

impl<T> BoxTree<T> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.root.is_none()
    }

    /// No item may have both this `area` and this `id` already.
    pub fn insert(&mut self, area: Area, id: u64, item: T) {
        let key = Key::new(area, id);
        let leaf = self.allocate(area, Content::Leaf { key, item });
        self.root = Some(match self.root {
            Some(root) => self.attach(root, leaf, key, key.first_difference(self.closest_key(root, key))),
            None => leaf,
        });
    }

    /// Removes the item that was inserted with this `area` and `id`, if there is one.
    pub fn remove(&mut self, area: Area, id: u64) {
        self.root = self.root.and_then(|root| self.detach(root, Key::new(area, id)));
    }

    #[inline]
    pub fn get(&self, handle: Handle) -> Option<(Area, &T)> {
        match self.nodes.get(handle as usize)? {
            Node { area, content: Content::Leaf { item, .. } } => Some((*area, item)),
            _ => None,
        }
    }

    /// Calls `found` with each item whose box `is_near`, until it returns true.
    #[inline]
    pub fn any(&self, is_near: impl Fn(Area) -> bool, mut found: impl FnMut(Handle, &T) -> bool) -> bool {
        self.root.is_some_and(|root| is_near(self.area_of(root)) && self.any_below(root, &is_near, &mut found))
    }

    fn any_below(
        &self,
        node: Handle,
        is_near: &impl Fn(Area) -> bool,
        found: &mut impl FnMut(Handle, &T) -> bool,
    ) -> bool {
        match &self.nodes[node as usize].content {
            Content::Unused => false,
            Content::Leaf { item, .. } => found(node, item),
            Content::Branch { children, .. } => {
                children.iter().any(|&child| is_near(self.area_of(child)) && self.any_below(child, is_near, found))
            }
        }
    }

    #[inline]
    fn area_of(&self, node: Handle) -> Area {
        self.nodes[node as usize].area
    }

    /// The key that shares the longest beginning with `key`.
    fn closest_key(&self, node: Handle, key: Key) -> Key {
        match self.nodes[node as usize].content {
            Content::Branch { bit, children } => self.closest_key(children[key.side(bit)], key),
            Content::Leaf { key, .. } => key,
            Content::Unused => key,
        }
    }

    /// Hangs `leaf` into the subtree of `node`, under a new branch on `new_bit`. Gives the subtree's root.
    fn attach(&mut self, node: Handle, leaf: Handle, key: Key, new_bit: u32) -> Handle {
        if let Content::Branch { bit, mut children } = self.nodes[node as usize].content
            && bit < new_bit
        {
            children[key.side(bit)] = self.attach(children[key.side(bit)], leaf, key, new_bit);
            self.set_branch(node, bit, children);
            return node;
        }
        let mut children = [node; 2];
        children[key.side(new_bit)] = leaf;
        let branch = self.allocate(NOWHERE, Content::Unused);
        self.set_branch(branch, new_bit, children);
        branch
    }

    /// Gives the root of what is left of the subtree of `node`.
    fn detach(&mut self, node: Handle, key: Key) -> Option<Handle> {
        let heir = match self.nodes[node as usize].content {
            Content::Leaf { key: own, .. } if own == key => None,
            Content::Branch { bit, mut children } => {
                let side = key.side(bit);
                if let Some(rest) = self.detach(children[side], key) {
                    children[side] = rest;
                    self.set_branch(node, bit, children);
                    return Some(node);
                }
                Some(children[1 - side])
            }
            _ => return Some(node),
        };
        self.nodes[node as usize].content = Content::Unused;
        self.unused.push(node);
        heir
    }

    fn set_branch(&mut self, node: Handle, bit: u32, children: [Handle; 2]) {
        let area = union(self.area_of(children[0]), self.area_of(children[1]));
        self.nodes[node as usize] = Node { area, content: Content::Branch { bit, children } };
    }

    fn allocate(&mut self, area: Area, content: Content<T>) -> Handle {
        let node = Node { area, content };
        if let Some(handle) = self.unused.pop() {
            self.nodes[handle as usize] = node;
            return handle;
        }
        self.nodes.push(node);
        self.nodes.len() as Handle - 1
    }

    pub fn memory(&self) -> usize {
        held(&self.nodes) + held(&self.unused)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::super::shape::{grown, overlap};
    use super::*;

    #[test]
    fn the_order_of_edits_never_shows() {
        let area = |id: u64| {
            let at = Vec2::new((id * 7919 % 50) as f32, (id * 104_729 % 31) as f32) * 90.0 - 2000.0;
            grown((at, at), (id % 5) as f32 * 100.0)
        };
        let (mut fresh, mut edited) = (BoxTree::default(), BoxTree::default());
        (0..2000).step_by(2).for_each(|id| fresh.insert(area(id), id, id));
        (0..2000).rev().for_each(|id| edited.insert(area(id), id, id));
        (1..2000).step_by(2).for_each(|id| edited.remove(area(id), id));
        for query in (0..40).map(area) {
            let [mut found, again] = [&fresh, &edited].map(|tree| {
                let mut ids = vec![];
                let collect = |_, &id: &u64| {
                    ids.push(id);
                    false
                };
                tree.any(|area| overlap(area, query), collect);
                ids
            });
            assert_eq!(found, again);
            found.sort_unstable();
            assert_eq!(found, (0..2000).step_by(2).filter(|&id| overlap(area(id), query)).collect::<Vec<_>>());
        }
    }
}
