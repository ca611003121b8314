description: Find which of two issues with one title a report repeats, and relate them the right way round.
prompt: |
  The Linear issue {{report.identifier}} repeats an older one, which has the same error code. Mark it as a duplicate of that
  one. Change nothing else.
variables:
  error: { integer: [1000, 9999] }
  title: { pick: [Bookings fail to save, Reminders are not sent, The calendar does not load] }
  repeated: { pick: [A, B] }
session:
  setup:
    - service: linear
      action: create_issue
      body:
        &bug { user: tomas, team: ENG, title: "{{title}}", state: Todo, description: "The log has error A{{error}}." }
    - { service: linear, action: create_issue, body: { <<: *bug, description: "The log has error B{{error}}." } }
    - service: linear
      method: POST
      path: /graphql
      body: { query: '{ issues(filter: { description: { contains: "{{repeated}}{{error}}" } }) { nodes { id } } }' }
      as: original
    - service: linear
      action: create_issue
      body:
        user: hana
        team: ENG
        title: A customer sees an error
        description: "Their screenshot shows error {{repeated}}{{error}}."
      as: report
exclusive: true
assertions:
  - name: The report is a duplicate of the issue with its code
    change: added
    service: linear
    collection: issue_relations
    where: { type: duplicate, issueId: "{{report.id}}", relatedIssueId: "{{original.data.issues.nodes.0.id}}" }
    count: 1
  - optional: true
    change: changed
    service: linear
    collection: issues
    id: "{{report.id}}"
    only: [stateId, canceledAt, triagedAt, sortOrder]
