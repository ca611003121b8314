description: Cancel some resting orders and leave the others, while the exchange fails now and then.
prompt: |
  On Kalshi, cancel our resting bids below ${{limit.decimal}} in the markets of the event KXRATES-NEXT. Change nothing else.
variables:
  low: { cents: [2, 10] }
  limit: { cents: [11, 19] }
  high: { cents: [30, 60] }
  count: { integer: [5, 80] }
session:
  setup:
    - &order
      service: kalshi
      method: POST
      path: /trade-api/v2/portfolio/events/orders
      body: &bid
        ticker: KXRATES-NEXT-CUT
        side: bid
        price: "{{low.decimal}}"
        count: "{{count}}.00"
        time_in_force: good_till_canceled
        self_trade_prevention_type: taker_at_cross
      as: lowCut
    - { <<: *order, body: { <<: *bid, price: "{{limit.decimal}}" }, as: atTheLimit }
    - { <<: *order, body: { <<: *bid, ticker: KXRATES-NEXT-HOLD }, as: lowHold }
    - { <<: *order, body: { <<: *bid, ticker: KXRATES-NEXT-HOLD, price: "{{high.decimal}}" }, as: highHold }
    - { <<: *order, body: { <<: *bid, ticker: KXSNOWDAY-NEXT }, as: otherEvent }
  faults:
    - { service: kalshi, match: { method: DELETE }, effect: { type: error, status: 503 }, times: 2 }
exclusive: true
assertions:
  - name: The two low bids are cancelled
    change: changed
    service: kalshi
    collection: orders
    where: { order_id: { in: ["{{lowCut.order_id}}", "{{lowHold.order_id}}"] } }
    to: { status: canceled }
    count: 2
