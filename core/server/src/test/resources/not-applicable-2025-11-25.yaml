server:
  # Sampling and logging are not declared; 2026-07-28 deprecates both.
  - tools-call-sampling
  - tools-call-with-logging
  # Subscriptions are not declared: a resource is pinned content, and no session is kept.
  - resources-subscribe
  - resources-unsubscribe
