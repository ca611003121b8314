# The second track: each night, check that the simulator still agrees with the provider's own sandbox.
name: Provider probe

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  probe:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: npm ci
      - run: npx worldlet probe --service stripe --target https://api.stripe.com
        env:
          STRIPE_PROBE_KEY: ${{ secrets.STRIPE_TEST_KEY }}
