/// A spelling that means something else to many players, so that the reply says how it was read.
#[derive(Clone, Copy, Debug, PartialEq, derive_more::Display)]
pub enum Doubt {
    #[display("`d{_0}` is read as Disadvantage: roll {_0} more and drop the highest. To drop the lowest, use `dl{_0}`.{}", if *_0 > 3 { " To add a die, put a plus straight before it." } else { "" })]
    Disadvantage(u32),
    #[display(
        "That counts the dice that succeed. To judge a total, put the number in the option `against`."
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
