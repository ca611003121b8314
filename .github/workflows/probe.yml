name: Probe

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
  workflow_call:
    secrets:
      STRIPE_PROBE_KEY:
        required: true
      # A secret's name may not start with GITHUB_.
      GH_PROBE_KEY:
        required: true

permissions:
  contents: read

jobs:
  probe:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        include:
          - service: stripe
            target: https://api.stripe.com
            secret: STRIPE_PROBE_KEY
            variable: STRIPE_PROBE_KEY
          - service: github
            target: https://api.github.com
            secret: GH_PROBE_KEY
            variable: GITHUB_PROBE_KEY
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - name: Compare the sandbox with a world
        shell: bash
        env:
          SERVICE: ${{ matrix.service }}
          TARGET: ${{ matrix.target }}
          VARIABLE: ${{ matrix.variable }}
          KEY: ${{ secrets[matrix.secret] }}
        run: |
          export "$VARIABLE=$KEY"
          mkdir probe
          node dist/cli.js probe --service "$SERVICE" --target "$TARGET" --record probe --json | tee "probe/$SERVICE.json"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: probe-${{ matrix.service }}
          path: probe

  drift:
    # A provider's new release is news for the nightly run, and no reason to hold back ours.
    if: github.ref_type != 'tag'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: node dist/cli.js drift
