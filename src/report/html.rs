//! Discord's Markdown as HTML, for an exported book.
//!
//! The text is users' own, so no markup, link or image of theirs gets through: their HTML is shown
//! as text, and a link or an image as its words alone.

use maud::{Markup, PreEscaped};
use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, TagEnd};

const SPOILER_MARK: &str = "||";
const SPOILER_TAG: &str = r#"<span class="spoiler" tabindex="0">"#;

/// Of quotations and lists. Each level turns one typed mark into some 25 bytes of tags.
const MOST_NESTING: usize = 8;

pub fn html(markdown: &str) -> Markup {
    let source = as_commonmark(markdown);
    let parser = Parser::new_ext(&source, Options::ENABLE_STRIKETHROUGH);

    let mut page = SafeEvents::for_text(markdown);
    for (event, span) in parser.into_offset_iter() {
        // Discord underlines what CommonMark would make strong with underscores.
        let is_underlined = source[span].starts_with("__");
        match page.limit_nesting(event) {
            Some(Event::Text(text) | Event::Html(text) | Event::InlineHtml(text)) => {
                page.push_text(&text);
            }
            Some(Event::Code(code)) => page.push_code(code),
            Some(markup) => page.events.extend(safe_markup(markup, is_underlined)),
            None => {}
        }
    }

    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, page.events.into_iter());
    PreEscaped(html)
}

/// Discord has no indented code and no definitions of links, so those must stay text. CommonMark
/// has no small print, so that loses its mark.
fn as_commonmark(markdown: &str) -> String {
    let lines: Vec<&str> =
        markdown.lines().map(|line| line.trim_start().trim_start_matches("-# ")).collect();
    lines.join("\n").replace("]:", "]\\:")
}

/// The events that are to become HTML, and where the text so far has left off.
struct SafeEvents<'a> {
    events: Vec<Event<'a>>,
    nesting: usize,
    /// Only marks that come in pairs count. An odd one at the end is text.
    spoiler_marks_left: usize,
    is_in_a_spoiler: bool,
}

impl<'a> SafeEvents<'a> {
    fn for_text(markdown: &str) -> Self {
        let pairs = markdown.matches(SPOILER_MARK).count() / 2;
        Self {
            events: Vec::new(),
            nesting: 0,
            spoiler_marks_left: pairs * 2,
            is_in_a_spoiler: false,
        }
    }

    /// Past the deepest level, a quotation or an item of a list is left as the mark that began it.
    fn limit_nesting(&mut self, event: Event<'a>) -> Option<Event<'a>> {
        if matches!(event, Event::Start(Tag::BlockQuote(_) | Tag::List(_))) {
            self.nesting += 1;
        }
        let is_too_deep = self.nesting > MOST_NESTING;
        if matches!(event, Event::End(TagEnd::BlockQuote(_) | TagEnd::List(_))) {
            self.nesting = self.nesting.saturating_sub(1);
        }

        if !is_too_deep {
            return Some(event);
        }
        match event {
            Event::Start(Tag::BlockQuote(_)) => Some(Event::Text(">".into())),
            Event::Start(Tag::Item) => Some(Event::Text("- ".into())),
            Event::Start(Tag::List(_))
            | Event::End(TagEnd::BlockQuote(_) | TagEnd::List(_) | TagEnd::Item) => None,
            other => Some(other),
        }
    }

    fn push_text(&mut self, text: &str) {
        let mut rest = text;
        while self.spoiler_marks_left > 0
            && let Some((before_mark, after_mark)) = rest.split_once(SPOILER_MARK)
        {
            self.push_stretch(before_mark);
            self.spoiler_marks_left -= 1;
            self.is_in_a_spoiler = !self.is_in_a_spoiler;
            rest = after_mark;
        }
        self.push_stretch(rest);
    }

    /// Text with no spoiler's mark in it.
    fn push_stretch(&mut self, text: &str) {
        if !text.is_empty() {
            self.push_shown(Event::Text(text.to_owned().into()));
        }
    }

    /// A spoiler's mark means nothing inside code.
    fn push_code(&mut self, code: CowStr<'a>) {
        self.push_shown(Event::Code(code));
    }

    /// Each stretch is wrapped by itself, so that a spoiler can cross italics and paragraphs.
    fn push_shown(&mut self, event: Event<'a>) {
        if self.is_in_a_spoiler {
            self.events.extend([our_tag(SPOILER_TAG), event, our_tag("</span>")]);
        } else {
            self.events.push(event);
        }
    }
}

/// What takes the place of an event that is not text. `None` drops it.
fn safe_markup(event: Event, is_underlined: bool) -> Option<Event> {
    match event {
        Event::SoftBreak => Some(Event::HardBreak),
        Event::Start(Tag::Link { .. } | Tag::Image { .. })
        | Event::End(TagEnd::Link | TagEnd::Image) => None,
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        // The book's own headings are its chapters.
        Event::Start(Tag::Heading { .. }) => Some(our_tag(r#"<p class="heading">"#)),
        Event::End(TagEnd::Heading(_)) => Some(our_tag("</p>")),
        Event::Start(Tag::Strong) if is_underlined => Some(our_tag("<u>")),
        Event::End(TagEnd::Strong) if is_underlined => Some(our_tag("</u>")),
        other => Some(other),
    }
}

fn our_tag<'a>(tag: &'static str) -> Event<'a> {
    Event::InlineHtml(tag.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_shown_as(typed: &str, paragraph: &str) {
        assert_eq!(html(typed).into_string(), format!("<p>{paragraph}</p>\n"));
    }

    #[test]
    fn prose_keeps_discords_markdown() {
        assert_shown_as(
            "*a* **b** __c__ ~~d~~\ne",
            "<em>a</em> <strong>b</strong> <u>c</u> <del>d</del><br />\ne",
        );
        assert_shown_as("[Wren]: hello", "[Wren]: hello");
    }

    #[test]
    fn a_spoiler_crosses_italics_and_an_odd_mark_is_text() {
        let expected = format!("{SPOILER_TAG}a </span><em>{SPOILER_TAG}b</span></em> c ||");
        assert_shown_as("||a *b*|| c ||", &expected);
    }

    #[test]
    fn no_tag_link_or_image_gets_through() {
        assert_shown_as("<script>alert(1)</script>", "&lt;script&gt;alert(1)&lt;/script&gt;");
        assert_shown_as(
            "![a](https://x.test/p.png) [b](javascript:c) <https://x.test>",
            "a b https://x.test",
        );
    }

    #[test]
    fn marks_nest_only_so_deep_and_every_tag_is_closed() {
        for marks in [">", "- ", "1. ", "> - "] {
            let page = html(&(marks.repeat(900) + "end")).into_string();
            let count = |tag: &str| page.matches(tag).count();
            assert_eq!(count("<blockquote>") + count("<li>"), MOST_NESTING, "{marks}");
            assert_eq!(count("</blockquote>") + count("</li>"), MOST_NESTING, "{marks}");
            assert!(page.contains("end"));
        }
    }
}
