# Include this in .gitlab-ci.yml, and set HANGAR_REPOSITORY to the git address of Hangar's source.
# Start a pipeline with HANGAR_PACKAGE set to try an upgrade.
variables:
  HANGAR_REF: main

hangar:install:
  stage: .pre
  image: rust:1
  cache:
    key: hangar-$HANGAR_REF
    paths: [.hangar-ci]
  script:
    - rustup target add wasm32-unknown-unknown
    - cargo install --locked --git "$HANGAR_REPOSITORY" --branch "$HANGAR_REF" --root .hangar-ci hangar
  artifacts:
    paths: [.hangar-ci/bin/hangar]
    expire_in: 1 day

.hangar:
  stage: test
  needs: ["hangar:install"]
  # For `check` and `run`, name an image that has your project's toolchain.
  image: rust:1
  before_script:
    - export PATH="$CI_PROJECT_DIR/.hangar-ci/bin:$PATH"
    - echo /.hangar-ci >>"$(git rev-parse --git-path info/exclude)"
  artifacts:
    when: always
    paths: [hangar.md, upgrade.patch]

hangar:secrets:
  extends: .hangar
  script: [hangar secrets . --summary hangar.md]

hangar:audit:
  extends: .hangar
  script: [hangar audit . --severity high --summary hangar.md]

hangar:instructions:
  extends: .hangar
  script: [hangar md check . --summary hangar.md]

# The job's own container is the isolation.
hangar:build:
  extends: .hangar
  script: [hangar check . --isolation local --summary hangar.md]

hangar:upgrade:
  extends: .hangar
  rules:
    - if: $HANGAR_PACKAGE
  script:
    - hangar run --isolation local --summary hangar.md -- . "$HANGAR_PACKAGE"
    - git log --patch --branches='hangar/*' --not HEAD >upgrade.patch
