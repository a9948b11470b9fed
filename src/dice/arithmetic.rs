//! An expression with no dice, in a form that is small enough to keep thousands of.

use super::notation::{End, Expr, Operator};
use super::{DiceError, Mods, Notation};

/// Its instructions work on a stack, each operand before its operator.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arithmetic {
    instructions: Box<[Instruction]>,
    mods: Mods,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Instruction {
    Number(i64),
    /// A place in the list of values that it is worked out with.
    Value(usize),
    Apply(Operator),
    Pick(End),
}

impl Arithmetic {
    /// `None` if the notation has dice. As it was read, each name must have been given its place
    /// in the list of values in place of a value.
    pub fn of(notation: &Notation) -> Option<Self> {
        let mut instructions = Vec::new();
        compile(&notation.expr, &mut instructions)?;
        Some(Self { instructions: instructions.into(), mods: notation.mods })
    }

    /// One that comes to the first of its values.
    pub fn first_value() -> Self {
        Self { instructions: [Instruction::Value(0)].into(), mods: Mods::NONE }
    }

    pub fn work_out(&self, values: &[i64]) -> Result<i64, DiceError> {
        let mut stack: Vec<i64> = Vec::new();
        for instruction in &self.instructions {
            let mut pop = || stack.pop().unwrap_or_default();
            let result = match *instruction {
                Instruction::Number(number) => number,
                Instruction::Value(place) => values.get(place).copied().unwrap_or_default(),
                Instruction::Pick(end) => end.of(pop(), pop()),
                Instruction::Apply(operator) => {
                    let right = pop();
                    let left = pop();
                    operator.apply(left, right)?
                }
            };
            stack.push(result);
        }
        Ok(self.mods.adjust(stack.pop().unwrap_or_default()))
    }
}

fn compile(expr: &Expr, instructions: &mut Vec<Instruction>) -> Option<()> {
    match expr {
        Expr::Number(number) => instructions.push(Instruction::Number(*number)),
        Expr::Statistic { value: place, .. } => {
            instructions.push(Instruction::Value(usize::try_from(*place).ok()?));
        }
        Expr::Dice(_) | Expr::Mix(_) => return None,
        Expr::Brackets(inner) => compile(inner, instructions)?,
        Expr::Pick(end, choices) => {
            let (first, others) = choices.split_first()?;
            compile(first, instructions)?;
            for other in others {
                compile(other, instructions)?;
                instructions.push(Instruction::Pick(*end));
            }
        }
        Expr::Negative(inner) => {
            instructions.push(Instruction::Number(0));
            compile(inner, instructions)?;
            instructions.push(Instruction::Apply(Operator::Subtract));
        }
        Expr::Binary(left, operator, right) => {
            compile(left, instructions)?;
            compile(right, instructions)?;
            instructions.push(Instruction::Apply(*operator));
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
        let read =
            |text, value| Notation::formula(text, &|name| Ok((name.clone(), value))).unwrap();
        for text in
            ["7-2-1", "-(3+4)*2", "7/-2", "max(1, 9, 4) - min(3, 2)", "4000000000+[a]*3", "1/(2-2)"]
        {
            let rolled = read(text, 5).roll(&mut Random).map(|rolls| rolls[0].total);
            assert_eq!(Arithmetic::of(&read(text, 0)).unwrap().work_out(&[5]), rolled, "{text}");
        }
        assert!(Arithmetic::of(&Notation::plain("1+d6").unwrap()).is_none());
    }
}
