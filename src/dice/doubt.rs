//! The notes that go with a roll which could be read, but perhaps not as it was meant.

/// A spelling that means something else to many players, so that the reply says how it was read.
#[derive(Clone, Copy, Debug, PartialEq, derive_more::Display)]
pub enum Doubt {
    /// `4d6d1`, or `2d6 d8`.
    #[display("{}", about_disadvantage(*steps, *could_be_dropped))]
    Disadvantage {
        steps: u32,
        /// Whether the group has more dice than that, so that dropping so many would make sense.
        could_be_dropped: bool,
    },
    /// `4d6b3`
    #[display("“b” is a bonus: it adds that much. To keep the best dice, write as in `4d6kh3`.")]
    Bonus,
    /// `2d20 adv`
    #[display(
        "That adds up two d20s. For the better or the worse of two, roll `d20 adv` or `d20 dis`."
    )]
    TwoTwenties,
    /// `2d10>=10`
    #[display(
        "That counts the dice that succeed. For a total that must be reached, put the number in the option `against`."
    )]
    Counts,
    /// `d66`
    #[display("That is one die with so many sides. For tens and units, roll `d6*10 + d6`.")]
    TensAndUnits,
    /// `+d20`
    #[display(
        "A sign only adds dice or takes them off. Advantage is `d20 adv`, and Disadvantage `d20 dis`."
    )]
    Signed,
    /// `d20+d4 adv`
    #[display(
        "Advantage and Disadvantage act on the dice just before them. For the first dice, write as in `d20 adv + d4`."
    )]
    LaterDice,
    /// `{3d6, 3d6}kh1`
    #[display(
        "Braces keep among single dice. For the better of two totals, write as in `max(3d6, 2d8)`."
    )]
    KeepsSingleDice,
    /// `2d6 min 3`
    #[display("That limits each die. To limit the total, write as in `(2d6) min 3`.")]
    LimitsEachDie,
    /// `d20 # hit; d6 # damage`
    #[display(
        "All that follows the first # is the label. For several rolls, write as in `d20; 2d6 # Attack and damage`."
    )]
    DiceInTheLabel,
}

fn about_disadvantage(steps: u32, could_be_dropped: bool) -> String {
    let mut note =
        format!("`d{steps}` is read as Disadvantage: roll {steps} more and drop the highest.");
    if could_be_dropped {
        note += &format!(" To drop the lowest, use `dl{steps}`.");
    }
    let could_be_a_die = steps > 3;
    if could_be_a_die {
        note += " To add a die, put a plus straight before it.";
    }
    note
}
