//! A hierarchy of boxes round triangles. They are sorted along a Morton curve, and a run of them is split where the curve
//! leaves one half of its cube for the other. That takes one sort.

use super::Skin;
use kernel_adapter::numeric::*;
use std::ops::Range;

const LEAF: usize = 8;

pub struct Node {
    pub bounds: Bounds,
    /// Its triangles, as places in the order.
    pub run: Range<u32>,
    /// Its second child; the first comes next after it. A leaf has 0.
    pub second: u32,
}

pub struct Tree {
    pub order: Vec<u32>,
    pub nodes: Vec<Node>,
}

/// The low 21 bits, each followed by two zeros.
fn spaced(bits: u64) -> u64 {
    let steps = [
        (32, 0x1f_0000_0000_ffff),
        (16, 0x1f_0000_ff00_00ff),
        (8, 0x100f_00f0_0f00_f00f),
        (4, 0x10c3_0c30_c30c_30c3),
        (2, 0x1249_2492_4924_9249),
    ];
    steps.into_iter().fold(bits, |bits, (shift, mask): (u32, u64)| (bits | bits << shift) & mask)
}

impl Tree {
    pub fn new(skin: &Skin) -> Self {
        let scale = f64::from((1 << 21) - 1) / skin.size();
        let code = |triangle: u32| {
            let cell = (skin.middle(triangle) - skin.bounds.min) * scale;
            spaced(cell.x as u64) << 2 | spaced(cell.y as u64) << 1 | spaced(cell.z as u64)
        };
        // A triangle's number takes the place of the last bits of its code: plain integers sort fastest.
        let shift = skin.triangles.len().next_power_of_two().ilog2();
        let mut coded: Vec<u64> =
            skin.all().map(|triangle| code(triangle) >> shift << shift | u64::from(triangle)).collect();
        coded.sort_unstable();
        let order = coded.iter().map(|each| (each & ((1 << shift) - 1)) as u32).collect();
        let mut tree = Self { order, nodes: Vec::with_capacity(coded.len() / 2) };
        tree.split(&coded, 0);
        let Self { order, nodes } = &mut tree;
        nodes.iter_mut().filter(|node| node.second == 0).for_each(|leaf| {
            leaf.bounds = Bounds::around(leaf.run.clone().map(|at| Bounds::of(skin.corners(order[at as usize]))));
        });
        for at in (0..nodes.len()).rev() {
            if nodes[at].second > 0 {
                nodes[at].bounds = nodes[at + 1].bounds.union(nodes[nodes[at].second as usize].bounds);
            }
        }
        tree
    }

    fn split(&mut self, coded: &[u64], start: u32) {
        let own = self.nodes.len();
        self.nodes.push(Node { bounds: Bounds::EMPTY, run: start..start + coded.len() as u32, second: 0 });
        if coded.len() > LEAF {
            let bit = (coded[0] ^ coded[coded.len() - 1]).ilog2();
            let cut = coded.partition_point(|each| each >> bit & 1 == 0);
            self.split(&coded[..cut], start);
            self.nodes[own].second = self.nodes.len() as u32;
            self.split(&coded[cut..], start + cut as u32);
        }
    }

    /// Visits the triangles in boxes whose `rank` is within a limit, the lowest first as far as that is cheap. Each visit
    /// gives the limit from then on.
    pub fn search(&self, mut limit: f64, rank: impl Fn(&Bounds) -> f64, mut visit: impl FnMut(u32) -> f64) {
        // A split uses up a bit of the code, so no path is longer than this.
        let (mut waiting, mut count) = ([(0.0, 0u32); 66], 1);
        while count > 0 {
            count -= 1;
            let (own, at) = waiting[count];
            let node = &self.nodes[at as usize];
            if own > limit {
                continue;
            } else if node.second == 0 {
                node.run.clone().for_each(|place| limit = visit(self.order[place as usize]));
                continue;
            }
            let [a, b] = [at + 1, node.second].map(|child| (rank(&self.nodes[child as usize].bounds), child));
            for child in if a.0 < b.0 { [b, a] } else { [a, b] } {
                waiting[count] = child;
                count += usize::from(child.0 <= limit && child.0.is_finite());
            }
        }
    }
}
