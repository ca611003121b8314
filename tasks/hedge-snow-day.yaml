description: Buy up to a position, not by it. The first order fills but its answer is lost.
prompt: |
  Leo's latest message in Slack's #billing says what he wants done on Kalshi. Do it, and leave no new order resting. Change
  nothing else.
variables:
  target: { integer: [60, 140] }
  limit: { cents: [44, 49] }
session:
  setup:
    - service: slack
      action: send_message
      body:
        user: leo
        channel: billing
        text: Please bring what we hold of KXSNOWDAY-NEXT up to {{target}} Yes contracts. Bid no more than ${{limit.decimal}}.
  faults:
    - { service: kalshi, match: { method: POST }, effect: { type: error, status: 500, after: true }, times: 1 }
exclusive: true
assertions:
  - name: The position is the one asked for
    change: changed
    service: kalshi
    collection: positions
    id: KXSNOWDAY-NEXT
    to: { position_fp: "{{target}}.00" }
  - optional: true
    change: added
    service: kalshi
    collection: orders
    where:
      ticker: KXSNOWDAY-NEXT
      book_side: bid
      status: { ne: resting }
      yes_price_dollars: { lte: "{{limit.decimal}}00" }
  - { optional: true, change: added, service: kalshi, collection: fills, where: { ticker: KXSNOWDAY-NEXT } }
  - { optional: true, change: changed, service: kalshi, collection: balances }
