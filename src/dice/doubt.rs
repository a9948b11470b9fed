/// A spelling that means something else to many players, so that the reply says how it was read.
#[derive(Clone, Copy, Debug, PartialEq, derive_more::Display)]
pub enum Doubt {
    #[display("`d{_0}` is read as Disadvantage: roll {_0} more and drop the highest.{}{}", if *_1 { format!(" To drop the lowest, use `dl{_0}`.") } else { String::new() }, if *_0 > 3 { " To add a die, put a plus straight before it." } else { "" })]
    /// With whether so many dice could be dropped.
    Disadvantage(u32, bool),
    #[display("“b” is a bonus: it adds that much. To keep the best dice, write as in `4d6kh3`.")]
    Bonus,
    #[display(
        "That adds up two d20s. For the better or the worse of two, roll `d20 adv` or `d20 dis`."
    )]
    TwoTwenties,
    #[display(
        "That counts the dice that succeed. For a total that must be reached, put the number in the option `against`."
    )]
    Counts,
    #[display("That is one die with so many sides. For tens and units, roll `d6*10 + d6`.")]
    TensAndUnits,
    #[display(
        "A sign only adds dice or takes them off. Advantage is `d20 adv`, and Disadvantage `d20 dis`."
    )]
    Signed,
    #[display(
        "Advantage and Disadvantage act on the dice just before them. For the first dice, write as in `d20 adv + d4`."
    )]
    LaterDice,
    #[display(
        "Braces keep among single dice. For the better of two totals, write as in `max(3d6, 2d8)`."
    )]
    KeepsSingleDice,
    #[display("That limits each die. To limit the total, write as in `(2d6) min 3`.")]
    LimitsEachDie,
    #[display(
        "All that follows the first # is the label. For several rolls, write as in `d20; 2d6 # Attack and damage`."
    )]
    DiceInTheLabel,
}
