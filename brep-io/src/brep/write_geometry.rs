//! Writes curves and surfaces as `.brep` text. Numbers have the fewest digits that read back exactly.

use kernel_adapter::geometry::{Curve, Form, Knots, Surface};
use kernel_adapter::numeric::*;

/// A line is written as it is if taking its direction for a unit vector moves its ends by less than this.
const UNIT_SPEED: f64 = 1e-11;

#[derive(Default)]
pub struct Text(pub String);

impl Text {
    pub fn word(&mut self, word: &str) -> &mut Self {
        self.0.push_str(word);
        self
    }

    pub fn wholes(&mut self, values: &[usize]) -> &mut Self {
        values.iter().for_each(|&value| _ = self.word(itoa::Buffer::new().format(value)).word(" "));
        self
    }

    pub fn numbers(&mut self, values: &[f64]) -> &mut Self {
        for &value in values {
            match value as i32 {
                whole if f64::from(whole) == value => self.word(itoa::Buffer::new().format(whole)).word(" "),
                _ => self.word(zmij::Buffer::new().format(value)).word(" "),
            };
        }
        self
    }

    /// Points in space, or in a parameter plane if `flat`.
    pub fn points(&mut self, flat: bool, points: &[Vec3]) -> &mut Self {
        points.iter().for_each(|point| _ = self.numbers(&[point.x, point.y, point.z][..3 - usize::from(flat)]));
        self
    }

    fn conic(&mut self, kind: usize, flat: bool, frame: &Frame, sizes: &[f64]) -> &mut Self {
        self.wholes(&[kind]).points(flat, &[frame.origin]);
        self.points(flat, &[frame.x.cross(frame.y), frame.x, frame.y][usize::from(flat)..]).numbers(sizes)
    }

    fn placed(&mut self, kind: usize, frame: &Frame, sizes: &[f64]) -> &mut Self {
        self.wholes(&[kind]).points(false, &[frame.origin, frame.z, frame.x, frame.y]).numbers(sizes)
    }

    fn controls(&mut self, flat: bool, rational: bool, controls: &[Vec4]) -> &mut Self {
        // Room for nearly all that they can take, so that the text is not moved as it grows.
        self.0.reserve(controls.len() * 20 * (3 - usize::from(flat) + usize::from(rational)));
        for control in controls {
            self.points(flat, &[control.truncate() / control.w]).numbers(&[control.w][..usize::from(rational)]);
        }
        self.word("\n")
    }

    fn knots(&mut self, knots: &Knots) -> &mut Self {
        knots.rolled().0.iter().for_each(|&(knot, times)| _ = self.numbers(&[knot]).wholes(&[times]));
        self.word("\n")
    }

    /// A curve that is used over `range`.
    pub fn curve(&mut self, curve: &Curve, flat: bool, range: Range) -> &mut Self {
        match curve {
            Curve::Line { origin, direction }
                if (direction.magnitude() - 1.0).abs() * (1.0 + range[0].abs() + range[1].abs()) < UNIT_SPEED
                    || !flat =>
            {
                self.word("1 ").points(flat, &[*origin, *direction])
            }
            // The format's lines run at unit speed.
            Curve::Line { .. } => {
                self.word("7 0 0 1 2 2 ").points(flat, &range.map(|t| curve.point(t)));
                self.numbers(&[range[0], 2.0, range[1], 2.0])
            }
            Curve::Circle { frame, radius } => self.conic(2, flat, frame, &[*radius]),
            Curve::Ellipse { frame, major, minor } => self.conic(3, flat, frame, &[*major, *minor]),
            Curve::Parabola { frame, focal } => self.conic(4, flat, frame, &[*focal]),
            Curve::Hyperbola { frame, major, minor } => self.conic(5, flat, frame, &[*major, *minor]),
            Curve::Spline(spline) => {
                let (rational, knots) = (spline.points.iter().any(|point| point.w != 1.0), &spline.knots);
                if spline.bezier {
                    return self.wholes(&[6, rational.into(), knots.degree()]).controls(flat, rational, &spline.points);
                }
                let (distinct, count) = knots.rolled();
                self.wholes(&[7, rational.into(), knots.is_periodic().into(), knots.degree(), count, distinct.len()]);
                return self.controls(flat, rational, &spline.points[..count]).knots(knots);
            }
            Curve::Offset(offset) if flat => {
                self.word("9 ").numbers(&[offset.distance * offset.direction.z]).curve(&offset.basis, flat, range)
            }
            Curve::Offset(offset) => self
                .word("9 ")
                .numbers(&[offset.distance])
                .points(flat, &[offset.direction])
                .curve(&offset.basis, flat, range),
        }
        .word("\n")
    }

    pub fn surface(&mut self, surface: &Surface) -> &mut Self {
        match surface {
            Surface::Plane(frame) => self.placed(1, frame, &[]),
            Surface::Cylinder { frame, radius } => self.placed(2, frame, &[*radius]),
            Surface::Cone { frame, radius, angle } if *radius < 0.0 => {
                self.placed(3, &Frame { x: -frame.x, y: -frame.y, ..*frame }, &[-radius, -angle])
            }
            Surface::Cone { frame, radius, angle } => self.placed(3, frame, &[*radius, *angle]),
            Surface::Sphere { frame, radius } => self.placed(4, frame, &[*radius]),
            Surface::Torus { frame, major, minor } => self.placed(5, frame, &[*major, *minor]),
            Surface::Freeform(freeform) => match freeform.form() {
                Form::Extrusion { curve, direction } => {
                    self.word("6 ").points(false, &[*direction]).curve(curve, false, freeform.window().0[0])
                }
                Form::Revolution { curve, origin, axis } => {
                    self.word("7 ").points(false, &[*origin, *axis]).curve(curve, false, freeform.window().0[1])
                }
                Form::Offset { basis, distance } => self.word("11 ").numbers(&[*distance]).surface(basis),
                Form::Spline(spline) => {
                    let (rational, [u, v]) =
                        (spline.points.iter().flatten().any(|point| point.w != 1.0), &spline.knots);
                    let ((u_knots, rows), (v_knots, columns)) = (u.rolled(), v.rolled());
                    self.wholes(&[9 - usize::from(spline.bezier), rational.into(), rational.into()]);
                    let sizes = [
                        u.is_periodic().into(),
                        v.is_periodic().into(),
                        u.degree(),
                        v.degree(),
                        rows,
                        columns,
                        u_knots.len(),
                        v_knots.len(),
                    ];
                    self.wholes(if spline.bezier { &sizes[2..4] } else { &sizes });
                    spline.points[..rows].iter().for_each(|row| _ = self.controls(false, rational, &row[..columns]));
                    if spline.bezier { self } else { self.knots(u).knots(v) }
                }
            },
        }
        .word("\n")
    }
}
