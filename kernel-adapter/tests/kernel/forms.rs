//! Shells, offsets, drafts, face edits, sweeps, lofts, threads and healing.

use crate::support::*;

#[test]
fn a_wall_thicker_than_a_fillet_has_a_sharp_inside() {
    let plain = block(O, v(30, 20, 10));
    let part = plain.fillet(&edges(&plain, |at| (at.z - 5.0).abs() < 1.0), 1.0).unwrap().0;
    let hollow = part.shell(&faces(&part, |face| face.center().z > 9.0), 2.0).unwrap().0;
    is(&hollow, part.volume() - 26.0 * 16.0 * 8.0, 15);
}

#[test]
fn a_wall_that_is_too_thick_is_told_what_works() {
    let block = block(O, v(30, 20, 10));
    let (name, thickness) = block.shell(&[], 6.0).unwrap_err().works.unwrap();
    // At 5 the walls meet.
    assert!(name == "thickness" && (4.9..5.0).contains(&thickness), "{name} {thickness}");
    let core = [30.0, 20.0, 10.0].map(|side| side - 2.0 * thickness).iter().product::<f64>();
    assert!((block.shell(&[], thickness).unwrap().0.volume() - (6000.0 - core)).abs() < 1e-6);
}

#[test]
fn an_offset_keeps_edges_sharp() {
    is(&rod(O, Z, 3.0, 4.0).offset(1.0).unwrap().0, 96.0 * PI, 3);
}

#[test]
fn a_drafted_block_is_a_frustum() {
    let drafted = block(O, v(10, 10, 10)).draft(&[0, 1, 2, 3], Z, 0.1f64.atan(), O).unwrap().0;
    is(&drafted, 10.0 / 3.0 * (100.0 + 80.0 + 64.0), 6);
}

#[test]
fn a_bore_can_be_widened_moved_and_removed() {
    let part = block(O, v(20, 20, 5)).subtract(&rod(v(10, 10, 0), Z, 2.0, 5.0)).unwrap();
    let bore = faces(&part, |face| face.normal().is_none());
    is(&part.offset_faces(&bore, -1.0).unwrap().0, 2000.0 - 45.0 * PI, 7);
    let moved = part.move_faces(&bore, X * 4.0).unwrap().0;
    assert_eq!([10, 14].map(|x| moved.contains(v(x, 10, 2))), [Some(true), Some(false)]);
    is(&part.delete_faces(&bore).unwrap().0, 2000.0, 6);
}

#[test]
fn deleting_every_fillet_gives_the_block_back() {
    let plain = block(O, v(10, 8, 6));
    let part = plain.fillet(&edges(&plain, |_| true), 1.0).unwrap().0;
    is(&part.delete_faces(&faces(&part, |face| face.normal().is_none())).unwrap().0, 480.0, 6);
}

#[test]
fn a_sweep_holds_its_section_times_its_length() {
    let corner = Wire::polygon(&[O, v(0, 0, 10), v(10, 0, 10)], false).unwrap();
    is(&Shape::sweep(&Wire::circle(O, Z, 2.0).unwrap(), &corner, false).unwrap(), 80.0 * PI, 4);
    let coil = Wire::helix(10.0, 4.0, 2.0).unwrap();
    let spring = Shape::sweep(&Wire::circle(X * 10.0, v(0, TAU * 10.0, 4), 1.0).unwrap(), &coil, true).unwrap();
    sound(&spring);
    close(spring.volume(), 2.0 * PI * (TAU * 10.0).hypot(4.0), 1e-6);
}

#[test]
fn a_ruled_loft_of_squares_is_a_frustum() {
    let top = Wire::rectangle(4.0, 4.0).unwrap().transformed(&shift(Z * 9.0)).unwrap();
    is(&Shape::loft(&[Wire::rectangle(10.0, 10.0).unwrap(), top], true).unwrap(), 3.0 * (100.0 + 40.0 + 16.0), 6);
}

#[test]
fn a_bolt_screws_into_its_nut() {
    let thread: Thread = "M8".parse().unwrap();
    let bolt = rod(O, Z, 4.0, 7.0).thread(0, &thread).unwrap().0;
    let blank = block(v(-7, -7, 2), v(14, 14, 3)).subtract(&rod(O, Z, 3.4, 9.0)).unwrap();
    let nut = blank.thread(faces(&blank, |face| face.normal().is_none())[0], &thread).unwrap().0;
    [&bolt, &nut].into_iter().for_each(sound);
    assert_eq!(bolt.intersect(&nut).unwrap_err().kind, ErrorKind::Empty);
    assert!(bolt.transformed(&shift(Z * 0.6)).unwrap().intersect(&nut).unwrap().volume() > 1.0);
}

#[test]
fn healing_sews_loose_faces_that_point_any_way() {
    let whole = block(O, v(20, 20, 5)).subtract(&rod(v(10, 10, 0), Z, 2.0, 5.0)).unwrap();
    let loosen = |(i, face): (usize, &Face)| {
        let alone = Shape::foreign(vec![topology::Part::Face(face.flipped(i % 2 == 0))]);
        alone.transformed(&shift(v(1, -1, 1) * (1e-5 * i as f64))).unwrap()
    };
    let loose = Shape::compound(&whole.faces().iter().enumerate().map(loosen).collect::<Vec<_>>()).unwrap();
    let (healed, history) = loose.heal(1e-3).unwrap();
    assert!(healed.check().is_empty() && history.successors(0, Entity::Face).iter().all(|new| new.len() == 1));
    assert_eq!((healed.solid_count(), healed.faces().len()), (1, 7));
    close(healed.volume(), whole.volume(), 1e-4);
    assert!(loose.heal(1e-5).unwrap_err().message.contains("do not close up"));
}

#[test]
fn the_loops_of_an_offset_face_close_in_its_parameters() {
    let top = Wire::circle(v(1, 0, 12.5), Z, 1.5).unwrap();
    let horn = Shape::loft(&[Wire::ellipse(6.0, 3.0).unwrap(), top], false).unwrap();
    let pose = Transform::rotation(O, -Z, 0.7).unwrap().then(&shift(v(-5, -10, 10)));
    let horn = horn.transformed(&pose).unwrap();
    let hollow = horn.shell(&faces(&horn, |face| face.normal().is_some_and(|normal| normal.z > 0.5)), 0.5).unwrap().0;
    sound(&hollow);
    for each in hollow.faces().iter().flat_map(|face| face.loops().iter()) {
        let sides = &each.outline().sides;
        let tip = |i: usize, last: bool| sides[i % sides.len()].0.ends()[usize::from(sides[i % sides.len()].1 == last)];
        assert!((0..sides.len()).all(|i| (tip(i, true) - tip(i + 1, false)).x.abs() < 1e-9));
    }
}

#[test]
fn nothing_is_left_between_two_walls_that_meet() {
    assert!(block(O, v(20, 20, 2)).offset(-1.0).unwrap_err().message.contains("nothing is left"));
    let ribbed = block(O, v(20, 20, 10)).union(&block(v(5, 5, 10), v(2, 10, 8))).unwrap();
    is(&ribbed.shell(&[], 1.0).unwrap().0, 4160.0 - 18.0 * 18.0 * 8.0, 17);
}

#[test]
fn a_refusal_is_the_same_on_any_number_of_threads() {
    let part = block(O, v(30, 20, 10)).union(&Shape::sphere(v(15, 10, 10), 6.0).unwrap()).unwrap();
    let edges = Vec::from_iter(0..part.edges().len());
    let refusal = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| part.fillet(&edges, 7.0).unwrap_err().to_string())
    };
    assert!(refusal(1).contains("largest radius") && refusal(1) == refusal(5), "{}", refusal(1));
}

#[test]
fn a_job_that_would_never_end_is_cancelled_from_another_thread() {
    let (cancel, ball) = (kernel_adapter::Cancel::default(), Shape::sphere(O, 5.0).unwrap());
    let (started, has_started) = std::sync::mpsc::channel();
    let ended = std::thread::scope(|scope| {
        let flag = cancel.clone();
        scope.spawn(move || has_started.recv().map(|()| flag.cancel()));
        cancel.run::<()>(|| {
            loop {
                // Errors are passed over, as a search for a size that works does.
                _ = ball.subtract(&Shape::torus(v(1, 0, 0), v(1, 2, 3), 5.0, 1.0)?);
                _ = started.send(());
            }
        })
    });
    assert_eq!(ended.unwrap_err().kind, kernel_adapter::ErrorKind::Cancelled);
    assert!((ball.subtract(&block(O, v(9, 9, 9))).unwrap().volume() / ball.volume() - 0.875).abs() < 1e-9);
}

#[test]
fn lofts_that_cross_along_their_knot_lines_are_found_to() {
    let loft = |rings: &[(f64, f64)]| {
        Shape::loft(&Vec::from_iter(rings.iter().map(|&(r, z)| Wire::circle(Z * z, Z, r).unwrap())), false).unwrap()
    };
    let widening = loft(&[(4.0, 0.0), (4.6, 5.0), (6.0, 10.0), (7.0, 15.0), (7.5, 20.0)]);
    let narrowing = widening.transformed(&Transform::rotation(Z * 10.0, X, PI).unwrap()).unwrap();
    let lower = widening.intersect(&block(v(-9, -9, 0), v(18, 18, 10))).unwrap();
    assert_eq!(lower.faces().len(), 3);
    close(lower.bounds().max.z, 10.0, 1e-9);
    close(widening.intersect(&narrowing).unwrap().volume(), 2.0 * lower.volume(), 1e-7);
}
