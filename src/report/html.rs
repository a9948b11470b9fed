//! Discord's Markdown as HTML that holds no markup of its author's, and points nowhere.

use maud::{Markup, PreEscaped};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

const SPOILER: &str = r#"<span class="spoiler" tabindex="0">"#;
/// Of quotations and lists. Each level turns one typed mark into some 25 bytes of tags.
const DEEPEST: usize = 8;

pub fn html(markdown: &str) -> Markup {
    // Discord has no definitions of links and no indented code, and so would show these as text.
    let lines = markdown.lines().map(|it| it.trim_start().trim_start_matches("-# "));
    let source = Vec::from_iter(lines).join("\n").replace("]:", "]\\:");
    let (mut marks_left, mut is_a_spoiler, mut events) =
        (markdown.matches("||").count() / 2 * 2, false, Vec::new());
    let mut depth = 0;
    for (event, at) in Parser::new_ext(&source, Options::ENABLE_STRIKETHROUGH).into_offset_iter() {
        let Some(event) = no_deeper(event, &mut depth) else { continue };
        let is_underlined = source[at].starts_with("__");
        let (text, is_code) = match event {
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => (text, false),
            Event::Code(text) => (text, true),
            other => {
                events.extend(in_place_of(other, is_underlined));
                continue;
            }
        };
        for (nth, part) in text.splitn(if is_code { 1 } else { marks_left + 1 }, "||").enumerate() {
            if nth > 0 {
                (marks_left, is_a_spoiler) = (marks_left - 1, !is_a_spoiler);
            }
            // Each stretch is wrapped by itself, so that a spoiler can cross italics and paragraphs.
            let wraps = is_a_spoiler && !part.is_empty();
            let part = part.to_owned().into();
            events.extend(wraps.then(|| Event::InlineHtml(SPOILER.into())));
            events.push(if is_code { Event::Code(part) } else { Event::Text(part) });
            events.extend(wraps.then(|| Event::InlineHtml("</span>".into())));
        }
    }
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, events.into_iter());
    PreEscaped(page)
}

/// Past the deepest level, a quotation or an item of a list is left as the mark that began it.
fn no_deeper<'a>(event: Event<'a>, depth: &mut usize) -> Option<Event<'a>> {
    match event {
        Event::Start(Tag::BlockQuote(_) | Tag::List(_)) => *depth += 1,
        Event::End(TagEnd::BlockQuote(_) | TagEnd::List(_)) => {
            *depth = depth.saturating_sub(1);
            return if *depth < DEEPEST { Some(event) } else { None };
        }
        _ => {}
    }
    match event {
        _ if *depth <= DEEPEST => Some(event),
        Event::Start(Tag::BlockQuote(_)) => Some(Event::Text(">".into())),
        Event::Start(Tag::Item) => Some(Event::Text("- ".into())),
        Event::Start(Tag::List(_)) | Event::End(TagEnd::Item) => None,
        _ => Some(event),
    }
}

fn in_place_of(event: Event, is_underlined: bool) -> Option<Event> {
    let own = |tag: &'static str| Event::InlineHtml(tag.into());
    Some(match event {
        Event::SoftBreak => Event::HardBreak,
        Event::Start(Tag::Link { .. } | Tag::Image { .. })
        | Event::End(TagEnd::Link | TagEnd::Image) => return None,
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        // The book's own headings are its chapters.
        Event::Start(Tag::Heading { .. }) => own(r#"<p class="heading">"#),
        Event::End(TagEnd::Heading(_)) => own("</p>"),
        Event::Start(Tag::Strong) if is_underlined => own("<u>"),
        Event::End(TagEnd::Strong) if is_underlined => own("</u>"),
        other => other,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_keeps_its_markdown_and_nothing_else() {
        let spoiler = |text| format!("{SPOILER}{text}</span>");
        for (typed, shown) in [
            (
                "*a* **b** __c__ ~~d~~\ne",
                "<em>a</em> <strong>b</strong> <u>c</u> <del>d</del><br />\ne".to_owned(),
            ),
            ("||a *b*|| c ||", format!("{}<em>{}</em> c ||", spoiler("a "), spoiler("b"))),
            ("<script>alert(1)</script>", "&lt;script&gt;alert(1)&lt;/script&gt;".to_owned()),
            (
                "![a](https://x.test/p.png) [b](javascript:c) <https://x.test>",
                "a b https://x.test".to_owned(),
            ),
            ("[Wren]: hello", "[Wren]: hello".to_owned()),
        ] {
            assert_eq!(html(typed).0, format!("<p>{shown}</p>\n"));
        }
    }

    #[test]
    fn marks_nest_only_so_deep_and_every_tag_is_closed() {
        for marks in [">", "- ", "1. ", "> - "] {
            let page = html(&(marks.repeat(900) + "end")).0;
            let count = |tag: &str| page.matches(tag).count();
            assert_eq!(count("<blockquote>") + count("<li>"), DEEPEST, "{marks}");
            assert_eq!(count("</blockquote>") + count("</li>"), DEEPEST, "{marks}");
            assert!(page.contains("end"));
        }
    }
}
