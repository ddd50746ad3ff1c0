display_name: Bench Gateway Extension
type: bench_gateway
github_project: benchcol/benchcol

status:
  disable_codecov_badge: true
  class: extension
  stability:
    beta: [extension]

tests:
  # It needs a storage extension beside it, so the tests that start it are
  # written by hand.
  skip_lifecycle: true
