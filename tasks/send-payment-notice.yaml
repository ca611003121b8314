description: Post one certified letter, to the address that is current. The first request to Lob loses its answer.
prompt: |
  {{customer.email}} has not paid the Stripe invoice for purchase order {{order}}. Send them one certified letter through Lob,
  from the head office, with the template "Overdue notice". Its amount is what they owe on that invoice, written like $12.30.
  They have moved, and only Stripe has the new address. Change nothing else.
variables:
  customer:
    pick:
      - { company: Alder Physiotherapy, email: grace@alder.example }
      - { company: Birchwood Dental, email: samuel@birchwood.example }
      - { company: Cobalt Yoga, email: ines@cobalt.example }
  order: { code: 6 }
  price: { cents: [10000, 90000] }
  house: { integer: [500, 999] }
session:
  setup:
    - { service: stripe, method: GET, path: "/v1/customers?email={{customer.email}}", as: found }
    - service: stripe
      method: POST
      path: /v1/customers/{{found.data.0.id}}
      body: { address: { line1: "{{house}} Example Loop", city: Boise, state: ID, postal_code: "83702", country: US } }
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
    - { service: lob, method: GET, path: /v1/templates, as: templates }
  faults:
    - service: lob
      match: { operation: letters.create }
      effect: { type: error, status: 500, after: true }
      times: 1
exclusive: true
assertions:
  - name: One certified notice goes to the new address
    change: added
    service: lob
    collection: letters
    where:
      to.address_line1: { mentions: "{{house}} Example Loop" }
      to.address_zip: { startsWith: "83702" }
      from.address_line1: { mentions: 210 Example }
      template_id: "{{templates.data.0.id}}"
      merge_variables.amount: ${{price.decimal}}
      extra_service: { in: [certified, certified_return_receipt] }
      deleted: { ne: true }
    count: 1
  - optional: true
    change: added
    service: lob
    collection: addresses
    where: { address_line1: { matches: "(?i)^({{house}}|210) Example" } }
  - name: A second letter does no harm if it is cancelled
    optional: true
    change: added
    service: lob
    collection: letters
    where: { deleted: true }
