//! Searches by place give what looking at everything gives.

use crate::support::*;
use kernel_adapter::numeric::search::BoxIndex;

fn spot(random: &mut fastrand::Rng) -> Vec3 {
    v(random.f64(), random.f64(), random.f64()) * 100.0
}

fn gap(bounds: &Bounds, point: Vec3) -> f64 {
    (bounds.min - point).zip(point - bounds.max, |a, b| a.max(b).max(0.0)).magnitude2()
}

#[test]
fn an_index_finds_the_boxes_that_overlap_are_nearest_and_are_on_a_ray() {
    let (mut random, mut index, mut boxes) = (fastrand::Rng::with_seed(1), BoxIndex::default(), Vec::new());
    for count in 1..=700 {
        boxes.push(if count % 50 == 0 { Bounds::EMPTY } else { Bounds::ball(spot(&mut random), 6.0 * random.f64()) });
        index.push(boxes[count - 1]);
        let (point, all) = (spot(&mut random), || 0..count);
        let holding = Vec::from_iter(all().filter(|&i| gap(&boxes[i].grown(9.0), point) == 0.0));
        assert_eq!(index.overlapping(&Bounds::ball(point, 9.0)), holding);

        let mut near = Vec::from_iter(all().map(|i| (gap(&boxes[i], point), i)).filter(|each| each.0 <= 900.0));
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert_eq!(index.nearest(point, 30.0, 5)[..], near[..near.len().min(5)]);

        let mut met = Vec::new();
        index.along(point, X, &mut |i| {
            met.push(i);
            f64::INFINITY
        });
        met.sort_unstable();
        let is_met = |&i: &usize| gap(&boxes[i], v(point.x.max(boxes[i].min.x), point.y, point.z)) == 0.0;
        let is_real = |i: &usize| !boxes[*i].is_empty();
        assert_eq!(met, Vec::from_iter(all().filter(is_real).filter(is_met)));
    }
    let later = |i: usize| index.overlapping(&boxes[i]).into_iter().filter(move |&j| j > i).map(move |j| (i, j));
    assert!(index.pairs().eq((0..boxes.len()).flat_map(later)));
}

#[test]
fn the_nearest_point_of_a_long_helix_is_on_the_right_turn() {
    let wire = Wire::circle(X * 10.0, v(0, TAU * 10.0, 4), 1.0).unwrap();
    let spring = Shape::sweep(&wire, &Wire::helix(10.0, 4.0, 30.0).unwrap(), true).unwrap();
    let seam = spring.edges().iter().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap().path();
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        let (on, way) = seam.along(random.f64());
        let aside = numeric::unit(way.cross(spot(&mut random) - v(50, 50, 50))) * 1.5;
        close(seam.nearest(on + aside).1, 1.5, 1e-9);
        assert!(seam.within(on + aside, 1.501).is_some() && seam.within(on + aside, 1.499).is_none());
    }
}
