## The Memory tab's views

tab-memory = Memory
views-label = Parts of its memory
view-notes = Notes
view-decisions = Decisions
view-commitments = Commitments
view-preview = Preview
view-deliveries = Deliveries
view-sessions = Sessions
view-storage = Storage
view-setup = Setup

## Decisions

decisions-active = Active
decisions-search = Search the decisions
decisions-empty = No decisions yet
decisions-empty-about = Write down what you chose and why. An agent gets the decisions that bear on its task.
decisions-no-past = No past decisions
decisions-no-past-about = Decisions that you revise or dismiss are kept here.
decisions-no-match = No decision matches
decision-active = Active
decision-revised = Revised
decision-dismissed = Dismissed
decision-conditional = Conditional
decision-unverified = Unverified
decision-conflict = In conflict
decision-unverified-about = No agent gets it: the audit log has no such decision. Revise and save it to make it yours anew.
decision-conflict-about = Another version of it is active too, so no agent gets either. Dismiss one of them.
decision-write = Write a decision
decision-revise = Revise
decision-revise-title = Revise the decision
decision-dismiss = Dismiss
decision-dismiss-question = Dismiss this decision?
decision-dismiss-effect = Agents stop getting it. It stays under Past, where you can restore it.
decision-restore = Restore
decision-relatives = Its other versions
decision-more = Conditions, alternatives and more
decision-overtaken = It changed while you were writing, so nothing was saved. It now says “{ $text }”
decision-revise-that = Keep my text, and revise that one
decision-gone = It was dismissed while you were writing, so nothing was saved.
decision-write-anew = Keep my text as a new decision
part-decision = Decision
part-decision-hint = What you chose
part-rationale = Why
part-rationale-hint = The reason, so that an agent does not undo it
part-conditions = Only if
part-conditions-hint = An agent is told to check this first
part-exceptions = Except
part-goal = Goal
part-context = Context
part-constraints = Constraints
part-alternatives = Alternatives
part-outcome = Outcome
