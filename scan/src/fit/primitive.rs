//! The five kinds of surface, in one form: a line or a circle in a half plane, turned about an axis.

use crate::numbers::{Squares, centroid, most, rms};
use crate::skin::Skin;
use kernel_adapter::numeric::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Plane,
    Cylinder,
    Cone,
    Sphere,
    Torus,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Plane, Self::Cylinder, Self::Cone, Self::Sphere, Self::Torus];

    /// How many numbers fix one.
    pub fn freedoms(self) -> usize {
        [3, 5, 6, 4, 7][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["plane", "cylinder", "cone", "sphere", "torus"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Primitive {
    pub kind: Kind,
    /// Its z is the axis, or a plane's normal.
    pub frame: Frame,
    /// A cone's is at the frame's origin. A torus has its major one here.
    pub radius: f64,
    /// A cone's half angle, or a torus's minor radius.
    pub second: f64,
}

/// A small change, all in mm: a shift, tilts about x and y, and changes of the two sizes. Angles count at some arm's length.
pub type Step = [f64; 7];

impl Primitive {
    /// A fit says less of a cone's tip than of its sides. A vertex within this share of the mesh's size is the tip.
    pub const AT_TIP: f64 = 1e-4;

    /// At a distance from the axis and a height: the height above the surface, the two components of the normal, and the
    /// rates at which the first changes with the two sizes.
    fn in_profile(&self, out: f64, up: f64) -> [f64; 5] {
        match self.kind {
            Kind::Plane => [up, 0.0, 1.0, 0.0, 0.0],
            Kind::Cylinder => [out - self.radius, 1.0, 0.0, -1.0, 0.0],
            Kind::Cone => {
                let ((sin, cos), out) = (self.second.sin_cos(), out - self.radius);
                [out * cos - up * sin, cos, -sin, -cos, -out * sin - up * cos]
            }
            Kind::Sphere => {
                let far = (out * out + up * up).sqrt().max(tolerance::NOT_ZERO);
                [far - self.radius, out / far, up / far, -1.0, 0.0]
            }
            Kind::Torus => {
                let out = out - self.radius;
                let far = (out * out + up * up).sqrt().max(tolerance::NOT_ZERO);
                [far - self.second, out / far, up / far, -out / far, -1.0]
            }
        }
    }

    /// What `in_profile` gives for a point, and the normal in space.
    fn at_point(&self, point: Vec3) -> ([f64; 5], Vec3) {
        let up = (point - self.frame.origin).dot(self.frame.z);
        let arm = point - self.frame.origin - self.frame.z * up;
        let out = arm.magnitude();
        let found = self.in_profile(out, up);
        (found, arm * (found[1] / out.max(tolerance::NOT_ZERO)) + self.frame.z * found[2])
    }

    /// Of a cone.
    pub fn tip(&self) -> Vec3 {
        self.frame.origin - self.frame.z * (self.radius / self.second.tan())
    }

    /// A cone's tip, if that is within reach of a point.
    pub fn tip_near(&self, point: Vec3, reach: f64) -> Option<Vec3> {
        let tip = self.tip();
        (self.kind == Kind::Cone && tip.distance(point) <= reach).then_some(tip)
    }

    pub fn height(&self, point: Vec3) -> f64 {
        self.at_point(point).0[0]
    }

    /// It points away from the axis, the centre or the middle of the tube.
    pub fn normal(&self, point: Vec3) -> Vec3 {
        self.at_point(point).1
    }

    pub fn rms(&self, points: &[Vec3]) -> f64 {
        rms(points.iter().map(|&point| self.height(point)))
    }

    pub fn worst(&self, points: &[Vec3]) -> f64 {
        most(points.iter().map(|&point| self.height(point).abs()))
    }

    /// The angle of a point about the axis, and its place along the profile: a length, or on a torus an angle.
    pub fn parameters(&self, point: Vec3) -> [f64; 2] {
        let local = self.frame.local(point);
        let out = local.truncate().magnitude() - self.radius;
        let along = match self.kind {
            Kind::Cone => out * self.second.sin() + local.z * self.second.cos(),
            Kind::Torus => local.z.atan2(out),
            _ => local.z,
        };
        [local.y.atan2(local.x), along]
    }

    /// The point of a cylinder, a cone or a torus that has some parameters.
    pub fn point(&self, [angle, along]: [f64; 2]) -> Vec3 {
        let [out, up] = match self.kind {
            Kind::Cone => [along * self.second.sin(), along * self.second.cos()],
            Kind::Torus => [self.second * along.cos(), self.second * along.sin()],
            _ => [0.0, along],
        };
        self.frame.origin + self.frame.radial(angle).0 * (self.radius + out) + self.frame.z * up
    }

    pub fn stepped(&self, step: &Step, arm: f64) -> Self {
        let Frame { origin, x, y, z } = self.frame;
        let z = unit(z + (x * step[4] - y * step[3]) / arm);
        let x = unit(across(x, z));
        let frame = Frame { origin: origin + Vec3::new(step[0], step[1], step[2]), x, y: z.cross(x), z };
        let second = self.second + if self.kind == Kind::Cone { step[6] / arm } else { step[6] };
        Self { frame, radius: self.radius + step[5], second, ..*self }
    }

    /// The equations of the step that lays it on some points, as a mean over them.
    pub fn equations(&self, points: &[Vec3], arm: f64) -> Squares<7> {
        let second_arm = if self.kind == Kind::Cone { arm } else { 1.0 };
        Squares::of(points.iter().map(|&point| {
            let ([height, _, _, first, second], normal) = self.at_point(point);
            let turn = (point - self.frame.origin).cross(normal) / arm;
            let row = [
                normal.x,
                normal.y,
                normal.z,
                turn.dot(self.frame.x),
                turn.dot(self.frame.y),
                -first,
                -second / second_arm,
            ];
            (row, height, 1.0 / points.len() as f64)
        }))
    }

    /// The same surface with its origin beside a point, as far as that is free; and a cone opening along its axis.
    pub fn beside(mut self, point: Vec3) -> Self {
        if self.kind == Kind::Cone && self.second < 0.0 {
            (self.frame.y, self.frame.z, self.second) = (-self.frame.y, -self.frame.z, -self.second);
        }
        let up = (point - self.frame.origin).dot(self.frame.z);
        match self.kind {
            Kind::Plane => self.frame.origin = point - self.frame.z * up,
            Kind::Cylinder | Kind::Cone => {
                self.frame.origin += self.frame.z * up;
                self.radius += if self.kind == Kind::Cone { up * self.second.tan() } else { 0.0 };
            }
            Kind::Sphere | Kind::Torus => {}
        }
        self
    }

    /// The length at which its angles count, for some points.
    pub fn arm(&self, points: &[Vec3]) -> f64 {
        rms(points.iter().map(|point| point.distance(self.frame.origin))).max(tolerance::SMALLEST)
    }

    /// The one nearby that is closest to some points, by Levenberg and Marquardt's method.
    pub fn refined(self, points: &[Vec3]) -> Self {
        if points.len() < self.kind.freedoms() {
            return self;
        }
        let (middle, mut damping) = (centroid(points), 1e-13);
        let (mut best, mut miss) = (self.beside(middle), self.rms(points));
        for _ in 0..30 {
            let arm = best.arm(points);
            let equations = best.equations(points, arm);
            let better = loop {
                // A narrow, bent valley is followed much faster if a full step may be corrected before it is judged.
                let first = equations.solve(damping).map(|step| best.stepped(&step, arm));
                let corrected = |first: Self| match first.rms(points) < miss {
                    true => Some(first),
                    false => {
                        first.equations(points, arm).solve(damping.max(1e-6)).map(|step| first.stepped(&step, arm))
                    }
                };
                match first.and_then(corrected).map(|tried| (tried, tried.rms(points))) {
                    Some(tried) if tried.1 < miss => break tried,
                    _ if damping > 1e-2 => return best,
                    _ => damping *= 100.0,
                }
            };
            let gain = 1.0 - better.1 / miss;
            (best, miss, damping) = (better.0.beside(middle), better.1, (damping / 30.0).max(1e-13));
            if gain < 2e-3 {
                break;
            }
        }
        best
    }

    /// Whether its sizes make sense on a body of some size.
    pub fn is_proper(&self, size: f64) -> bool {
        let is_radius = |radius: f64| radius > 0.0 && radius < 100.0 * size;
        match self.kind {
            Kind::Plane => true,
            Kind::Cylinder | Kind::Sphere => is_radius(self.radius),
            Kind::Cone => is_radius(self.radius) && (1e-4..FRAC_PI_2 - 1e-3).contains(&self.second.abs()),
            Kind::Torus => is_radius(self.second) && is_radius(self.radius.abs()) && self.radius > -self.second,
        }
    }

    /// 1 if its normal points out of some triangles, or else -1.
    pub fn sense(&self, skin: &Skin, triangles: &[u32]) -> f64 {
        sign(
            triangles
                .iter()
                .map(|&each| triangle::normal(skin.corners(each)).dot(self.normal(skin.middle(each))))
                .sum::<f64>()
                >= 0.0,
        )
    }

    /// A plane with its normal pointing out of some triangles.
    pub fn facing(self, skin: &Skin, triangles: &[u32]) -> Self {
        let turned =
            || Self { frame: Frame::new(self.frame.origin, self.frame.z * self.sense(skin, triangles)), ..self };
        if self.kind == Kind::Plane { turned() } else { self }
    }
}
