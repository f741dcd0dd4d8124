## Commitments

commitments-open = Open
commitments-closed = Closed
commitments-none = No open commitments
commitments-none-closed = No closed commitments
commitments-about = A commitment is something that must get done. Only you or its checks can close it; no agent can.
commitment-open = Open
commitment-fulfilled = Fulfilled by you
commitment-fulfilled-by-checks = Fulfilled by its checks
commitment-cancelled = Called off
commitment-withdrawn = Withdrawn
commitment-purged = Purged
commitment-unverified = No agent gets it: the audit log has no such commitment. Write a follow-up to make it yours anew.
commitment-write = Write a commitment
commitment-text = What must get done
commitment-final = It cannot be edited later, only followed up.
commitment-conditions = Only if (optional)
commitment-task = Its task
commitment-no-task = No task
commitment-criteria-about = It is fulfilled once all of these pass in the live checkout, on its default branch. With none, only you can fulfil it.
commitment-follow-up = Follow up
commitment-follows = Follows up
commitment-follows-that = It follows up “{ $text }”, which stays as it is.
commitment-fulfil = Mark fulfilled
commitment-fulfil-question = Mark this commitment fulfilled?
commitment-cancel = Call off
commitment-cancel-question = Call off this commitment?
commitment-close-effect = It moves to Closed, and cannot be reopened. You can still follow it up with a new one.
commitment-see-case = Its task

## A task's case

case-button = Case
case-title = The task’s case
case-asked = Asked
case-asked-about = The task, as it was written.
case-decided = Decided
case-decided-about = Your decisions in force.
case-declared = Declared
case-declared-about = What the agent says, unverified.
case-checked = Checked
case-checked-about = What its commitments’ checks saw.
