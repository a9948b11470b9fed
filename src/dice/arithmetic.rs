//! An expression with no dice, in a form that is small enough to keep thousands of.

use super::group::End;
use super::notation::{Expression, Operator};
use super::{DiceError, Mods, Notation};

/// Instructions for a stack machine, each operand before its operator. A game's formula is read
/// into this once, and then worked out with whatever its names are worth at the time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arithmetic {
    instructions: Box<[Instruction]>,
    mods: Mods,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Instruction {
    Number(i64),
    /// An index into the values that are given to [`Arithmetic::work_out`].
    Value(usize),
    Apply(Operator),
    Pick(End),
}

impl Arithmetic {
    /// `None` if the notation has dice. While the notation was read, each name must have been
    /// looked up as its index among the values, and not as its value.
    pub fn of(notation: &Notation) -> Option<Self> {
        let mut instructions = Vec::new();
        compile(&notation.expression, &mut instructions)?;
        Some(Self { instructions: instructions.into(), mods: notation.mods })
    }

    /// The expression that is one name and nothing else.
    pub fn first_value() -> Self {
        Self { instructions: [Instruction::Value(0)].into(), mods: Mods::NONE }
    }

    pub fn work_out(&self, values: &[i64]) -> Result<i64, DiceError> {
        let mut stack: Vec<i64> = Vec::new();
        for instruction in &self.instructions {
            let mut pop = || stack.pop().unwrap_or_default();
            let result = match *instruction {
                Instruction::Number(number) => number,
                Instruction::Value(index) => values.get(index).copied().unwrap_or_default(),
                Instruction::Pick(end) => end.pick(pop(), pop()),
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

/// Appends the instructions for an expression. `None` if it has dice.
fn compile(expression: &Expression, instructions: &mut Vec<Instruction>) -> Option<()> {
    match expression {
        Expression::Number(number) => instructions.push(Instruction::Number(*number)),
        Expression::Statistic { value: index, .. } => {
            instructions.push(Instruction::Value(usize::try_from(*index).ok()?));
        }
        Expression::Dice(_) | Expression::Mix(_) => return None,
        Expression::Brackets(inner) => compile(inner, instructions)?,
        Expression::Pick(end, choices) => {
            let (first, others) = choices.split_first()?;
            compile(first, instructions)?;
            for other in others {
                compile(other, instructions)?;
                instructions.push(Instruction::Pick(*end));
            }
        }
        Expression::Negative(inner) => {
            instructions.push(Instruction::Number(0));
            compile(inner, instructions)?;
            instructions.push(Instruction::Apply(Operator::Subtract));
        }
        Expression::Binary(left, operator, right) => {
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

    fn read(text: &str, value_of_any_name: i64) -> Notation {
        Notation::parse_formula(text, &|name| Ok((name.clone(), value_of_any_name))).unwrap()
    }

    #[test]
    fn it_comes_to_what_the_same_expression_rolls() {
        for text in
            ["7-2-1", "-(3+4)*2", "7/-2", "max(1, 9, 4) - min(3, 2)", "4000000000+[a]*3", "1/(2-2)"]
        {
            let rolled = read(text, 5).roll(&mut Random).map(|rolls| rolls[0].total);
            let arithmetic = Arithmetic::of(&read(text, 0)).unwrap();
            assert_eq!(arithmetic.work_out(&[5]), rolled, "{text}");
        }
    }

    #[test]
    fn dice_are_not_arithmetic() {
        assert!(Arithmetic::of(&Notation::parse_without_statistics("1+d6").unwrap()).is_none());
    }
}
