//! The changes that have not been saved yet.

use std::rc::Rc;

use hangar_api::corrections::CorrectionPatch;
use yew::prelude::*;

/// It holds only the fields that were changed.
#[derive(Default)]
pub struct Draft(pub CorrectionPatch);

impl Reducible for Draft {
    type Action = Box<dyn FnOnce(&mut CorrectionPatch)>;

    fn reduce(self: Rc<Self>, change: Self::Action) -> Rc<Self> {
        let mut patch = self.0.clone();
        change(&mut patch);
        Rc::new(Self(patch))
    }
}

/// A field of a patch: absent to keep it, `Some(None)` to take its correction back.
pub type Edit<T> = Option<Option<T>>;

/// Gives a callback that puts an edit into the draft.
pub fn editor<T: 'static>(
    draft: &UseReducerHandle<Draft>,
    put: impl Fn(&mut CorrectionPatch, Edit<T>) + Clone + 'static,
) -> Callback<Edit<T>> {
    let draft = draft.dispatcher();
    Callback::from(move |edit| {
        let put = put.clone();
        draft.dispatch(Box::new(move |patch| put(patch, edit)));
    })
}
