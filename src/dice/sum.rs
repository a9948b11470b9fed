//! An expression with no dice, in a form that is small enough to keep thousands of.

use super::tree::{End, Expr, Operator};
use super::{DiceError, Mods, Notation};

/// Its steps work on a stack, each operand before its operator.
#[derive(Clone, Debug)]
pub struct Sum {
    steps: Box<[Step]>,
    mods: Mods,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Number(i32),
    /// With the value that it had as it was read.
    Statistic(i32),
    /// Makes one number of two: its high bits, and then its low.
    Widen(u32),
    Apply(Operator),
    Pick(End),
}

impl Sum {
    /// `None` if it has dice.
    pub fn of(notation: &Notation) -> Option<Self> {
        let mut steps = Vec::new();
        push(&notation.expr, &mut steps)?;
        Some(Self { steps: steps.into(), mods: notation.mods })
    }

    /// `statistic` turns each statistic's value into what it stands for now.
    pub fn work_out(
        &self,
        statistic: &dyn Fn(i64) -> Result<i64, DiceError>,
    ) -> Result<i64, DiceError> {
        let mut stack: Vec<i64> = Vec::new();
        for step in &self.steps {
            let mut pop = || stack.pop().unwrap_or_default();
            let value = match *step {
                Step::Number(number) => number.into(),
                Step::Statistic(value) => statistic(value.into())?,
                Step::Widen(low) => pop() << 32 | i64::from(low),
                Step::Pick(end) => end.of(pop(), pop()),
                Step::Apply(operator) => {
                    let right = pop();
                    operator.apply(pop(), right)?
                }
            };
            stack.push(value);
        }
        Ok(self.mods.adjust(stack.pop().unwrap_or_default()))
    }
}

fn push(expr: &Expr, steps: &mut Vec<Step>) -> Option<()> {
    match expr {
        Expr::Number(number) => match i32::try_from(*number) {
            Ok(small) => steps.push(Step::Number(small)),
            Err(_) => {
                steps.extend([Step::Number((number >> 32) as i32), Step::Widen(*number as u32)])
            }
        },
        Expr::Statistic { value, .. } => steps.push(Step::Statistic(i32::try_from(*value).ok()?)),
        Expr::Dice(_) | Expr::Mix(_) => return None,
        Expr::Brackets(inner) => push(inner, steps)?,
        Expr::Pick(end, values) => {
            let (first, rest) = values.split_first()?;
            push(first, steps)?;
            for value in rest {
                push(value, steps)?;
                steps.push(Step::Pick(*end));
            }
        }
        Expr::Negative(inner) => {
            steps.push(Step::Number(0));
            push(inner, steps)?;
            steps.push(Step::Apply(Operator::Subtract));
        }
        Expr::Binary(left, operator, right) => {
            push(left, steps)?;
            push(right, steps)?;
            steps.push(Step::Apply(*operator));
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Random;

    #[test]
    fn it_comes_to_what_the_same_expression_rolls() {
        for text in
            ["7-2-1", "-(3+4)*2", "7/-2", "max(1, 9, 4) - min(3, 2)", "4000000000+[a]*3", "1/(2-2)"]
        {
            let notation = Notation::formula(text, &|name| Ok((name.clone(), 5))).unwrap();
            let rolled = notation.roll(&mut Random).map(|all| all[0].total);
            assert_eq!(Sum::of(&notation).unwrap().work_out(&Ok), rolled, "{text}");
        }
        assert!(Sum::of(&Notation::plain("1+d6").unwrap()).is_none());
    }
}
