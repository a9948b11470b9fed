//! Takes the repeats out of a short list.

/// Keeps the first of any that are equal, and keeps the order.
pub fn remove_repeats<T: PartialEq>(items: &mut Vec<T>) {
    for item in std::mem::take(items) {
        if !items.contains(&item) {
            items.push(item);
        }
    }
}
