//! Scores, for problems that have no single right answer, only better and worse ones.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Add;
use std::str::FromStr;

/// Which scores are the better ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Max,
    Min,
}

impl FromStr for Goal {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        [Self::Max, Self::Min]
            .into_iter()
            .find(|goal| goal.name() == name)
            .ok_or("expected max or min")
    }
}

impl Goal {
    pub fn name(self) -> &'static str {
        if self == Self::Max { "max" } else { "min" }
    }

    /// Returns `Greater` if `score` is better than `other`.
    pub fn compare(self, score: Score, other: Score) -> Ordering {
        let order = match (score, other) {
            (Score::Integer(score), Score::Integer(other)) => score.cmp(&other),
            _ => score.to_f64().partial_cmp(&other.to_f64()).unwrap_or(Ordering::Equal),
        };
        if self == Self::Max { order } else { order.reverse() }
    }

    /// Returns `score` as a share of `best`, which is above 1 if `score` is better.
    pub fn share(self, score: Score, best: Score) -> f64 {
        let is_worse = self.compare(score, best) == Ordering::Less;
        let ratio = score.to_f64() / best.to_f64();
        // A ratio means nothing if a score is zero or the signs differ, so the share is then 0 or
        // 1.
        if !(ratio > 0.0 && ratio.is_finite()) {
            return if is_worse { 0.0 } else { 1.0 };
        }
        if is_worse { ratio.min(1.0 / ratio) } else { ratio.max(1.0 / ratio) }
    }
}

/// A case's score, or a sum of scores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Score {
    /// A whole number, which stays exact.
    Integer(i128),
    /// Any other finite number.
    Real(f64),
}

impl Score {
    pub fn parse(text: &str) -> Option<Self> {
        let real = || text.parse().ok().filter(|real: &f64| real.is_finite()).map(Self::Real);
        text.parse().ok().map(Self::Integer).or_else(real)
    }

    pub fn is_zero(self) -> bool {
        self.to_f64() == 0.0
    }

    fn to_f64(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Real(real) => real,
        }
    }
}

impl Default for Score {
    fn default() -> Self {
        Self::Integer(0)
    }
}

impl Add for Score {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if let (Self::Integer(a), Self::Integer(b)) = (self, other)
            && let Some(sum) = a.checked_add(b)
        {
            return Self::Integer(sum);
        }
        // Fifteen digits are exact in an `f64`. Rounding to them makes 0.1 + 0.2 print as 0.3.
        let sum = self.to_f64() + other.to_f64();
        Self::Real(format!("{sum:.14e}").parse().unwrap_or(sum))
    }
}

/// The text is a JSON number too, and [`Score::parse`] reads it back unchanged.
impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(formatter),
            Self::Real(real) => real.fmt(formatter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(text: &str) -> Score {
        Score::parse(text).unwrap()
    }

    #[test]
    fn integers_stay_exact_and_fractions_add_up() {
        let large = score("9007199254740993");
        assert_eq!((large + large).to_string(), "18014398509481986");
        assert_eq!(Goal::Max.compare(large, score("9007199254740992")), Ordering::Greater);
        assert_eq!((score("0.1") + score("0.2") + score("1")).to_string(), "1.3");
        assert!(["nan", "inf", "1,000", ""].iter().all(|text| Score::parse(text).is_none()));
    }

    #[test]
    fn a_share_is_above_one_for_a_better_score() {
        for (goal, got, best, share) in [
            (Goal::Max, "50", "100", 0.5),
            (Goal::Max, "200", "100", 2.0),
            (Goal::Min, "200", "100", 0.5),
            (Goal::Min, "50", "100", 2.0),
            (Goal::Max, "-200", "-100", 0.5),
            (Goal::Max, "0", "100", 0.0),
            (Goal::Max, "0", "0", 1.0),
            (Goal::Max, "5", "0", 1.0),
        ] {
            assert_eq!(goal.share(score(got), score(best)), share, "{goal:?} {got} {best}");
        }
    }
}
