//! Whom a post notifies, and the words that do it.

use std::collections::BTreeSet;

use crate::ids::UserId;
use crate::table::{Alert, Post};

const MOST_CHARACTERS: usize = 1800;
/// So many mentions fit in that, and are within the 100 that Discord will notify.
const MOST_USERS: usize = 70;

const NEWS: [(Alert, &str); 5] = [
    (Alert::Fallen, "your character is Out of Action"),
    (Alert::Dead, "your character is dead"),
    (Alert::Over, "the conflict is over"),
    (Alert::Asked, "this is for you"),
    (Alert::Missed, "I will not wait for you again until you play, or say `/away back:True`"),
];

#[derive(Default)]
pub struct Pings {
    /// A set, since Discord refuses a message that lists anyone twice.
    pub users: BTreeSet<UserId>,
    pub lines: Vec<String>,
}

impl Pings {
    pub fn of(post: &Post) -> Self {
        let mut pings = Self::default();
        for (wanted, news) in NEWS {
            let alerted = post.alerts.iter().filter(|(alert, _)| *alert == wanted);
            pings.tell(alerted.map(|(_, user)| *user), news);
        }
        pings.tell(post.pings.iter().copied(), "your turn");

        let size: usize = pings.lines.iter().map(String::len).sum();
        if size > MOST_CHARACTERS || pings.users.len() > MOST_USERS {
            return pings.in_one_line();
        }
        pings
    }

    fn tell(&mut self, users: impl Iterator<Item = UserId>, news: &str) {
        let mut mentions = Vec::new();
        for user in users {
            self.users.insert(user);
            let mention = user.to_string();
            if !mentions.contains(&mention) {
                mentions.push(mention);
            }
        }
        if !mentions.is_empty() {
            self.lines.push(format!("{}, {news}.", mentions.join(" ")));
        }
    }

    /// For a crowd, whose own lines would not fit.
    fn in_one_line(self) -> Self {
        let news = match self.users.len().saturating_sub(MOST_USERS) {
            0 => "there is news for you".to_owned(),
            others => format!("there is news for you and {others} more"),
        };
        let mut pings = Self::default();
        pings.tell(self.users.into_iter().take(MOST_USERS), &news);
        pings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_user_is_named_once_for_each_piece_of_news() {
        let ann = UserId(7);
        let post =
            Post { pings: vec![ann, ann], alerts: vec![(Alert::Fallen, ann)], ..Post::default() };
        let lines = Pings::of(&post).lines;
        assert_eq!(lines, ["<@7>, your character is Out of Action.", "<@7>, your turn."]);
    }

    #[test]
    fn a_crowd_fits_in_a_message() {
        for (count, ending) in [(60, "for you."), (120, "and 50 more.")] {
            let users = Vec::from_iter((0..count).map(|number| UserId(u64::MAX - number)));
            let alerts = users.iter().map(|user| (Alert::Fallen, *user)).collect();
            let pings = Pings::of(&Post { pings: users, alerts, ..Post::default() });
            let content = pings.lines.join("\n");
            assert!(content.len() <= MOST_CHARACTERS && content.ends_with(ending), "{content}");
            assert_eq!(pings.users.len(), content.matches("<@").count());
        }
    }
}
