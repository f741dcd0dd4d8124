//! The last replies. Going back shows a screen at once and at its full height, which lets the
//! browser restore the scroll position; a fresh reply follows.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

const CAPACITY: usize = 40;

thread_local! {
    /// By address, oldest first.
    static REPLIES: RefCell<Vec<(String, Rc<dyn Any>)>> = RefCell::default();
}

pub fn get<T: 'static>(address: &str) -> Option<Rc<T>> {
    let reply = REPLIES.with_borrow(|replies| {
        replies.iter().find(|(known, _)| known == address).map(|(_, reply)| reply.clone())
    });
    reply?.downcast().ok()
}

pub fn put(address: &str, reply: Rc<dyn Any>) {
    REPLIES.with_borrow_mut(|replies| {
        replies.retain(|(known, _)| known != address);
        if replies.len() == CAPACITY {
            replies.remove(0);
        }
        replies.push((address.to_owned(), reply));
    });
}

pub fn clear() {
    REPLIES.with_borrow_mut(Vec::clear);
}
