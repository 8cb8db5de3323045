//! Exact points. Every score is a whole number of hundredths, so parts always add up.

use std::borrow::Cow;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Sub};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A number of points, exact to a hundredth.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(i64);

impl Points {
    pub const ZERO: Self = Self(0);

    pub const fn from_hundredths(hundredths: i64) -> Self {
        Self(hundredths)
    }

    pub const fn hundredths(self) -> i64 {
        self.0
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / 100.0
    }

    /// The points with their sign, as in `+2.5` or `-1`.
    pub fn signed(self) -> String {
        format!("{:+}", self.to_f64())
    }

    /// `value`, if it has at most two decimals and is within a million of zero.
    pub fn exact(value: f64) -> Option<Self> {
        let hundredths = (value * 100.0).round();
        (value.abs() <= 1e6 && (value * 100.0 - hundredths).abs() < 1e-6).then_some(Self(hundredths as i64))
    }

    /// A share of these points. This is the one rounding rule: to the nearest hundredth, halves up.
    pub fn share(self, part: i64, whole: i64) -> Self {
        let (scaled, whole) = (i128::from(self.0) * i128::from(part), i128::from(whole.max(1)));
        Self((2 * scaled + whole).div_euclid(2 * whole) as i64)
    }

    /// `parts` shares that differ by a hundredth at most and add up to these points.
    pub fn split(self, parts: usize) -> impl Iterator<Item = Self> {
        let parts = parts as i64;
        (0..parts).map(move |i| Self(self.0 / parts + i64::from(i < self.0 % parts)))
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_f64().to_string())
    }
}

impl Add for Points {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Points {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Points {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Points {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        points.fold(Self::ZERO, Add::add)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.0 % 100 == 0 { to.serialize_i64(self.0 / 100) } else { to.serialize_f64(self.to_f64()) }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::exact(f64::deserialize(from)?)
            .ok_or_else(|| de::Error::custom("points have at most two decimals and go up to a million"))
    }
}

impl JsonSchema for Points {
    fn schema_name() -> Cow<'static, str> {
        "Points".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "number", "description": "Points, with at most two decimals."})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_add_up_and_print_exactly() {
        let parts: Vec<Points> = Points(1000).split(3).collect();
        assert_eq!(parts, [Points(334), Points(333), Points(333)]);
        assert_eq!(serde_json::to_string(&[Points(825), Points(500)]).unwrap(), "[8.25,5]");
        assert_eq!(Points(25).share(1, 2), Points(13));
        assert_eq!(Points::exact(0.125), None);
    }
}
