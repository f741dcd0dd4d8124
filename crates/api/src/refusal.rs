//! The body of every reply that is not a success.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Why a request was refused, and what to do about it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Refusal {
    pub code: RefusalCode,
    /// The cause, in English.
    pub error: String,
    /// The next step, in English.
    pub hint: String,
    /// Whether the same request may succeed later.
    pub retryable: bool,
    /// The part of the request at fault, such as `projects[2].git.commits`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}

words! {
    pub enum RefusalCode {
        InvalidInput,
        /// A check or a predicate that cannot be used.
        InvalidCheck,
        /// A scan document newer than the server.
        UnsupportedFormat,
        /// The token is missing, unknown or revoked.
        Unauthenticated,
        /// A sign-in code that is unknown, used or expired.
        InvalidCode,
        WrongRole,
        /// A change asked for with the session cookie by a page of another origin.
        CrossSite,
        NotFound,
        MethodNotAllowed,
        LabelTaken,
        /// Another machine has that name.
        NameTaken,
        /// The machine does not allow that class of job.
        ClassBlocked,
        /// No worker has run on that machine, or it is offline and the job cannot wait.
        NoWorker,
        /// The worker or the server is too old for this. The message says which.
        UpdateNeeded,
        /// The job's lease has ended, or has passed to another attempt.
        LeaseLost,
        /// It cannot be done as things stand, such as cancelling a job that has finished.
        Conflict,
        /// It has changed since the revision that the request names.
        StaleRevision,
        /// What a continuation was made for has changed.
        StaleCursor,
        /// What a deletion's preview showed has changed, or the preview is too old.
        StalePlan,
        /// Memory takes all the room that it may.
        QuotaFull,
        /// No machine that could do it has a model.
        NoModel,
        /// Today's calls of that family are used up, switched off or paused.
        CapReached,
        /// Memory is in quarantine.
        Unavailable,
        /// The owner has not allowed it, or no longer does.
        ConsentRequired,
        /// The job has not failed, is not of a kind that can be repeated, or has lost its consent.
        NotRetryable,
        /// The notes that agents always get would pass their characters.
        NotesFull,
        /// The notes for a path would pass their number.
        SleepingNotesFull,
        /// The criteria would not fit into TASTE.md.
        TasteFull,
        /// As many proposals wait as may.
        QueueFull,
        /// An agent's key has made too many requests this minute.
        RateLimited,
        /// The request's Host or Origin is not one that the server answers agents at.
        UnknownHost,
        /// Too many wrong codes came from this address.
        TooManyAttempts,
        TooLarge,
        DatabaseUnavailable,
        Internal,
        /// A code from a newer server.
        #[serde(other)]
        Other,
    }
}
