//! Making the bot's Markdown fit to be read outside Discord, in a file.

use jiff::Timestamp;

/// Rewrites the mentions and times that only Discord can show, such as `<@1234>` and `<t:0:f>`.
pub fn without_discord_tags(text: &str) -> String {
    let mut parts = text.split('<');
    let mut rewritten = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        // A user's own `<` has been escaped.
        let is_escaped = rewritten.ends_with('\\');
        if !is_escaped
            && let Some((tag, rest)) = part.split_once('>')
            && let Some(shown) = tag_as_markdown(tag)
        {
            rewritten += &shown;
            rewritten += rest;
        } else {
            rewritten.push('<');
            rewritten += part;
        }
    }
    rewritten
}

/// The bot keeps no user's name, so a mention becomes a link that shows the end of their id.
fn tag_as_markdown(tag: &str) -> Option<String> {
    if let Some(user) = tag.strip_prefix('@') {
        let user: u64 = user.parse().ok()?;
        return Some(format!("[@{:04}](https://discord.com/users/{user})", user % 10_000));
    }
    let seconds = tag.strip_prefix("t:")?.split(':').next()?.parse().ok()?;
    Some(in_utc(Timestamp::from_second(seconds).ok()?))
}

pub fn in_utc(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d %H:%M").to_string()
}

/// Splits text wherever a quotation begins or ends, and joins the lines of each part with
/// `line_break`. In Discord a quotation ends with its line, but other Markdown carries it on to the
/// next.
pub fn paragraphs(text: &str, line_break: &str) -> Vec<String> {
    let lines: Vec<&str> = text.lines().collect();
    let runs = lines.chunk_by(|line, next| line.starts_with('>') == next.starts_with('>'));
    runs.map(|run| run.join(line_break)).collect()
}
