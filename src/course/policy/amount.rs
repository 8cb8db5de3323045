//! A penalty: points, or a percentage.

use serde::{Deserialize, Deserializer, de};

use crate::model::points::Points;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Amount {
    Points(Points),
    /// In hundredths of a percent.
    Percent(i64),
}

impl Default for Amount {
    fn default() -> Self {
        Self::Points(Points::ZERO)
    }
}

impl Amount {
    /// This amount multiplied by `times`. A percentage is taken of `base`, and is rounded only after multiplying.
    pub fn times(self, times: i64, base: Points) -> Points {
        match self {
            Self::Points(points) => Points::from_hundredths(points.hundredths().saturating_mul(times)),
            Self::Percent(percent) => base.share(percent.saturating_mul(times).min(10_000), 10_000),
        }
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let exact = |value: f64| Points::exact(value).filter(|points| *points >= Points::ZERO);
        let amount = match toml::Value::deserialize(from)? {
            toml::Value::Integer(points) => exact(points as f64).map(Self::Points),
            toml::Value::Float(points) => exact(points).map(Self::Points),
            toml::Value::String(text) => (text.trim().strip_suffix('%'))
                .and_then(|number| exact(number.trim().parse().ok()?))
                .filter(|percent| percent.hundredths() <= 10_000)
                .map(|percent| Self::Percent(percent.hundredths())),
            _ => None,
        };
        amount.ok_or_else(|| de::Error::custom("write points (2.5) or a percentage (\"10%\"), with no minus sign"))
    }
}
