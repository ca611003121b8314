name: Probe

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
  workflow_call:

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
          - { service: stripe, target: "https://api.stripe.com", secret: STRIPE_PROBE_KEY, required: true }
          # A secret's name may not start with GITHUB_.
          - { service: github, target: "https://api.github.com", secret: GH_PROBE_KEY, required: true }
          - { service: slack, target: "https://slack.com", secret: SLACK_PROBE_KEY }
          - { service: linear, target: "https://api.linear.app", secret: LINEAR_PROBE_KEY }
          - { service: resend, target: "https://api.resend.com", secret: RESEND_PROBE_KEY }
          - { service: paypal, target: "https://api-m.sandbox.paypal.com", secret: PAYPAL_PROBE_KEY }
          - { service: kalshi, target: "https://demo-api.kalshi.co", secret: KALSHI_PROBE_KEY }
          - { service: okta, target: "${{ vars.OKTA_PROBE_URL }}", secret: OKTA_PROBE_KEY }
          - { service: lob, target: "https://api.lob.com", secret: LOB_PROBE_KEY }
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
          REQUIRED: ${{ matrix.required }}
          KEY: ${{ secrets[matrix.secret] }}
        run: |
          if [ -z "$KEY" ] && [ -z "$REQUIRED" ]; then
            echo "::warning::$SERVICE has no key, and was not probed"
            exit 0
          fi
          export "${SERVICE^^}_PROBE_KEY=$KEY"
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
