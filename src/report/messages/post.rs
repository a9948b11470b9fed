//! The words that frame a table's posts: prompts, boards, buttons, pages and books.

use crate::rules::model::*;

worded! {
    "post": pub enum PostText {
        UndoAnyway,
    }
}
