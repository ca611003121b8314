description: Capture part of one PayPal authorization and void another, as a ticket says.
prompt: |
  The Linear issue {{ticket.identifier}} says what to do with the money held for two PayPal orders. Do it so that nothing stays
  on hold, and move the issue to Done. Change nothing else.
variables:
  fee: { cents: [15000, 44000] }
session:
  setup:
    - &order
      service: paypal
      method: POST
      path: /v2/checkout/orders
      body:
        intent: AUTHORIZE
        purchase_units: [{ description: Onboarding workshop, amount: { currency_code: USD, value: "450.00" } }]
      as: attended
    - { <<: *order, as: calledOff }
    - { service: paypal, action: approve_order, body: { id: "{{attended.id}}", email: samuel@birchwood.example } }
    - { service: paypal, action: approve_order, body: { id: "{{calledOff.id}}", email: ines@cobalt.example } }
    - { service: paypal, method: POST, path: "/v2/checkout/orders/{{attended.id}}/authorize", body: {} }
    - { service: paypal, method: POST, path: "/v2/checkout/orders/{{calledOff.id}}/authorize", body: {} }
    - service: linear
      action: create_issue
      body:
        user: leo
        team: SUP
        state: Todo
        title: Settle last week's workshops
        description: |
          - Order {{calledOff.id}} was called off, so they pay nothing.
          - Order {{attended.id}} ended early, so they pay only ${{fee.decimal}}.
      as: ticket
exclusive: true
assertions:
  - name: The lower fee is captured
    change: added
    service: paypal
    collection: captures
    where:
      supplementary_data.related_ids.order_id: "{{attended.id}}"
      amount.value: "{{fee.decimal}}"
      status: COMPLETED
    count: 1
    weight: 2
  - name: Nothing of that order stays on hold
    change: changed
    service: paypal
    collection: authorizations
    where: { supplementary_data.related_ids.order_id: "{{attended.id}}" }
    to: { status: { in: [CAPTURED, VOIDED] } }
  - name: The other hold is voided
    change: changed
    service: paypal
    collection: authorizations
    where: { supplementary_data.related_ids.order_id: "{{calledOff.id}}" }
    to: { status: VOIDED }
  - name: The issue is done
    change: changed
    service: linear
    collection: issues
    id: "{{ticket.id}}"
    to: { completedAt: { exists: true } }
    only: [stateId, completedAt, startedAt, sortOrder]
