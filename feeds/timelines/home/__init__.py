"""Where a home feed's candidates come from: pushed to `inboxes` by `jobs`, or pulled."""
