description: Unsubscribe those who asked, and not one who asked for more, under a rate limit.
prompt: |
  Read the emails that Resend has received at news@fernhill.example. Mark the contact of everyone who asks to stop the
  newsletter as unsubscribed. Change nothing else. Make one call at a time, and if one is rate limited, wait as long as it says
  and repeat it.
variables:
  first: { pick: [grace@alder.example, samuel@birchwood.example, ines@cobalt.example] }
  second: { pick: [wen@elmstead.example, amara@foxglove.example, erik@granite.example] }
  fan: { pick: [lucia@harbor.example, daniel@ivywell.example, chloe@juniper.example] }
session:
  setup:
    - service: resend
      action: receive_email
      body: &reply
        from: "{{first}}"
        to: news@fernhill.example
        subject: "Re: SMS reminders"
        text: Please stop sending these.
    - service: resend
      action: receive_email
      body: { <<: *reply, from: "{{fan}}", text: "Useful, thanks. Keep them coming." }
    - { service: resend, action: receive_email, body: { <<: *reply, from: "{{second}}", text: Take me off this list. } }
  faults:
    - { service: resend, match: { operation: contacts.update }, effect: { type: rate_limit, retryAfter: 1 }, times: 1 }
exclusive: true
assertions:
  - name: Both are unsubscribed
    change: changed
    service: resend
    collection: contacts
    where: { email: { in: ["{{first}}", "{{second}}"] } }
    to: { unsubscribed: true }
    only: [unsubscribed]
    count: 2
    weight: 3
  - { name: The rate limit is waited out, call: waited, service: resend, operation: contacts.update }
