//! Whom a post notifies, and the words that do it.

use std::collections::BTreeSet;

use crate::discord::wording;
use crate::ids::UserId;
use crate::table::Post;

const MOST_CHARACTERS: usize = 1800;
/// So many mentions fit in [`MOST_CHARACTERS`], and are within the 100 that Discord will notify.
const MOST_USERS: usize = 70;

#[derive(Default)]
pub struct Pings {
    /// A set, since Discord refuses a message that lists anyone twice.
    pub users: BTreeSet<UserId>,
    /// A line for each piece of news, which mentions those whom it is for.
    pub lines: Vec<String>,
}

impl Pings {
    pub fn of(post: &Post) -> Self {
        let mut pings = Self::default();
        for (kind, news) in wording::ALERTS {
            let alerts = post.alerts.iter().filter(|(alert, _)| *alert == kind);
            pings.add_line(alerts.map(|(_, user)| *user), news);
        }
        for (user, news) in &post.calls {
            if !pings.lines.contains(&format!("{user}, {news}.")) {
                pings.add_line([*user].into_iter(), news);
            }
        }
        pings.add_line(post.pings.iter().copied(), wording::YOUR_TURN);

        let length: usize = pings.lines.iter().map(String::len).sum();
        if length > MOST_CHARACTERS || pings.users.len() > MOST_USERS {
            return Self::for_a_crowd(pings.users);
        }
        pings
    }

    /// One line for everyone, for when their own lines would not fit.
    fn for_a_crowd(users: BTreeSet<UserId>) -> Self {
        let news = wording::news_for_a_crowd(users.len().saturating_sub(MOST_USERS));
        let mut pings = Self::default();
        pings.add_line(users.into_iter().take(MOST_USERS), &news);
        pings
    }

    /// Adds nothing if there are no `users`.
    fn add_line(&mut self, users: impl Iterator<Item = UserId>, news: &str) {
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::Alert;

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
            let users: Vec<_> = (0..count).map(|number| UserId(u64::MAX - number)).collect();
            let alerts = users.iter().map(|user| (Alert::Fallen, *user)).collect();
            let pings = Pings::of(&Post { pings: users, alerts, ..Post::default() });
            let content = pings.lines.join("\n");
            assert!(content.len() <= MOST_CHARACTERS, "{content}");
            assert!(content.ends_with(ending), "{content}");
            assert_eq!(pings.users.len(), content.matches("<@").count());
        }
    }
}
