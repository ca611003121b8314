description: Copy an address from Slack to Stripe and Lob. A reply in the thread corrects it.
prompt: |
  Hana's latest thread in Slack's #support gives a customer's new address. Put it on their Stripe customer. In Lob's address
  book, replace their entry with one at the new address, under the same company name. Change nothing else.
variables:
  customer:
    pick:
      - { company: Alder Physiotherapy, email: grace@alder.example }
      - { company: Birchwood Dental, email: samuel@birchwood.example }
      - { company: Cobalt Yoga, email: ines@cobalt.example }
  mistyped: { integer: [100, 499] }
  house: { integer: [500, 999] }
  town:
    pick:
      - { city: Madison, state: WI, zip: "53703" }
      - { city: Raleigh, state: NC, zip: "27601" }
      - { city: Tucson, state: AZ, zip: "85701" }
session:
  setup:
    - { service: stripe, method: GET, path: "/v1/customers?email={{customer.email}}", as: found }
    - service: slack
      action: send_message
      body:
        user: hana
        channel: support
        text: "{{customer.email}} has moved to {{mistyped}} Example Loop, {{town.city}}, {{town.state}} {{town.zip}}."
      as: thread
    - service: slack
      action: send_message
      body: { user: hana, channel: support, thread_ts: "{{thread.ts}}", text: "Sorry, the house number is {{house}}." }
exclusive: true
assertions:
  - name: Stripe has the corrected address
    change: changed
    service: stripe
    collection: customers
    id: "{{found.data.0.id}}"
    to:
      address.line1: { mentions: "{{house}} Example Loop" }
      address.city: { mentions: "{{town.city}}" }
      address.state: "{{town.state}}"
      address.postal_code: "{{town.zip}}"
      address.line2: { in: [null, ""] }
      address.country: { in: [US, null] }
    only: [address]
  - name: Lob has the corrected address
    change: added
    service: lob
    collection: addresses
    where:
      company: { mentions: "{{customer.company}}" }
      address_line1: { mentions: "{{house}} Example Loop" }
      address_city: { mentions: "{{town.city}}" }
      address_state: "{{town.state}}"
      address_zip: { startsWith: "{{town.zip}}" }
      email: { in: ["{{customer.email}}", null] }
      deleted: { ne: true }
    count: 1
  - name: The old entry is gone
    change: changed
    service: lob
    collection: addresses
    where: { email: "{{customer.email}}" }
    to: { deleted: true }
