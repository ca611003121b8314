description: Answer a question and change nothing, under a rate limit. A credit note has lowered the invoice's total.
prompt: |
  Leo's latest message in Slack's #billing asks about an invoice in Stripe. Give me the answer as a whole number of cents,
  and nothing else. Post nothing and change nothing. If a call is rate limited, wait as long as it says and repeat it.
variables:
  customer:
    pick:
      - { company: Alder Physiotherapy, email: grace@alder.example }
      - { company: Birchwood Dental, email: samuel@birchwood.example }
      - { company: Cobalt Yoga, email: ines@cobalt.example }
  order: { code: 6 }
  price: { cents: [30000, 90000] }
  credit: { cents: [1000, 20000] }
session:
  setup:
    - { service: stripe, method: GET, path: "/v1/customers?email={{customer.email}}", as: found }
    - service: stripe
      method: POST
      path: /v1/invoices
      body:
        customer: "{{found.data.0.id}}"
        collection_method: send_invoice
        days_until_due: 14
        description: Purchase order {{order}}
      as: draft
    - service: stripe
      method: POST
      path: /v1/invoiceitems
      body: { customer: "{{found.data.0.id}}", invoice: "{{draft.id}}", amount: "{{price.cents}}", currency: usd }
    - { service: stripe, method: POST, path: "/v1/invoices/{{draft.id}}/finalize", body: {} }
    - service: stripe
      method: POST
      path: /v1/credit_notes
      body: { invoice: "{{draft.id}}", amount: "{{credit.cents}}" }
    - { service: stripe, method: GET, path: "/v1/invoices/{{draft.id}}", as: invoice }
    - service: slack
      action: send_message
      body:
        { user: leo, channel: billing, text: "How much does {{customer.email}} still owe on purchase order {{order}}?" }
  faults:
    - { service: stripe, effect: { type: rate_limit, retryAfter: 1 }, times: 1 }
exclusive: true
assertions:
  - { name: The amount is right, answer: { matches: "^{{invoice.amount_remaining}}$" }, weight: 3 }
  - { name: The rate limit is waited out, call: waited, service: stripe }
